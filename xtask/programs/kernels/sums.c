// Reductions: a sum, a dot product and a maximum.
#include "harness/harness.h"

static int left[1501], right[1501];

KERNEL int64_t sum(const int *a, int n) {
  int64_t total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

KERNEL int dot(const int *a, const int *b, int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += a[i] * b[i];
  return total;
}

KERNEL int maximum(const int *a, unsigned n) {
  int most = 0;
  for (unsigned i = 0; i < n; i++)
    most = a[i] > most ? a[i] : most;
  return most;
}

static void set_up(void) {
  for (int i = 0; i < 1501; i++)
    left[i] = draw() % 1000, right[i] = draw() % 1000;
}

static uint64_t step(int round) {
  int n = hidden(1501 - round % 8);
  return sum(left, n) + dot(left, right, n) + maximum(right, n);
}

MAIN(3000)

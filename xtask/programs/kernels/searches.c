// Loops that leave early: a linear search, a common prefix and a binary search.
#include "harness/harness.h"

static int keys[1000];
static char first[1000], second[1000];

KERNEL int find(const int *a, int n, int key) {
  for (int i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}

KERNEL size_t common_prefix(const char *a, const char *b, size_t n) {
  size_t i = 0;
  while (i < n && a[i] == b[i])
    i++;
  return i;
}

KERNEL int bisect(const int *a, int n, int key) {
  int low = 0, high = n;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (a[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void set_up(void) {
  for (int i = 1; i < 1000; i++)
    keys[i] = keys[i - 1] + 1 + draw() % 9, first[i] = second[i] = draw();
}

static uint64_t step(int round) {
  int n = hidden(1000), at = draw() % 1000;
  second[at]++;
  size_t prefix = common_prefix(first, second, n);
  second[at]--;
  return prefix + find(keys, n, keys[at]) + bisect(keys, n, keys[at]);
}

MAIN(15000)

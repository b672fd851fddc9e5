// The sieve of Eratosthenes: an inner loop whose step is not a constant.
#include "harness/harness.h"

static char composite[20001];

KERNEL int count_primes(char *marks, int n) {
  int count = 0;
  for (int i = 0; i < n; i++)
    marks[i] = 0;
  for (int i = 2; i * i < n; i++)
    if (!marks[i])
      for (int multiple = i * i; multiple < n; multiple += i)
        marks[multiple] = 1;
  for (int i = 2; i < n; i++)
    count += !marks[i];
  return count;
}

static void set_up(void) {}

static uint64_t step(int round) { return count_primes(composite, hidden(20001 - round % 100)); }

MAIN(250)

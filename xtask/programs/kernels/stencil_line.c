// A three-point stencil over a line of integers.
#include "harness/harness.h"

static int from[2003], to[2003];

KERNEL void smooth(int *out, const int *in, int n) {
  for (int i = 1; i < n - 1; i++)
    out[i] = (in[i - 1] + 2 * in[i] + in[i + 1]) >> 2;
}

static void set_up(void) {
  for (int i = 0; i < 2003; i++)
    from[i] = draw() % 100000;
}

static uint64_t step(int round) {
  smooth(to, from, hidden(2003));
  return to[round % 2003];
}

MAIN(4000)

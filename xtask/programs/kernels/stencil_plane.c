// A five-point stencil over a plane of doubles.
#include "harness/harness.h"

static double planes[2][61 * 61];

KERNEL void relax(double *out, const double *in, int n) {
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++)
      out[y * n + x] =
          0.25 * (in[(y - 1) * n + x] + in[(y + 1) * n + x] + in[y * n + x - 1] + in[y * n + x + 1]);
}

static void set_up(void) {
  for (int i = 0; i < 61 * 61; i++)
    planes[0][i] = planes[1][i] = draw() % 1000;
}

static uint64_t step(int round) {
  relax(planes[~round & 1], planes[round & 1], hidden(61));
  return 1000 * planes[0][round % (61 * 61)];
}

MAIN(1500)

// Products of 4 by 4 matrices: a nest with constant trip counts.
#include "harness/harness.h"

typedef uint32_t Matrix[4][4];
static Matrix matrices[64], result;

KERNEL void multiply(Matrix out, Matrix a, Matrix b) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) {
      uint32_t sum = 0;
      for (int k = 0; k < 4; k++)
        sum += a[i][k] * b[k][j];
      out[i][j] = sum;
    }
}

static void set_up(void) {
  for (int i = 0; i < 64 * 16; i++)
    matrices[i / 16][i / 4 % 4][i % 4] = draw();
}

static uint64_t step(int round) {
  multiply(result, matrices[round % 64], matrices[round / 64 % 64]);
  return result[round & 3][1];
}

MAIN(250000)

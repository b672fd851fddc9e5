// The product of a sparse matrix and a vector: loops of one to six iterations.
#include "harness/harness.h"

static int starts[501], columns[3000];
static float values[3000], vector[500], product[500];

KERNEL void multiply(int rows) {
  for (int row = 0; row < rows; row++) {
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; i++)
      sum += values[i] * vector[columns[i]];
    product[row] = sum;
  }
}

static void set_up(void) {
  for (int row = 0; row < 500; row++)
    starts[row + 1] = starts[row] + 1 + draw() % 6, vector[row] = draw() % 100;
  for (int i = 0; i < 3000; i++)
    columns[i] = draw() % 500, values[i] = draw() % 100;
}

static uint64_t step(int round) {
  multiply(hidden(500));
  return product[round % 500];
}

MAIN(4000)

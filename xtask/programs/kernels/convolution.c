// A 3 by 3 filter over an image: two short fixed loops inside two long ones.
#include "harness/harness.h"

static uint8_t image[66 * 66], filtered[66 * 66];
static int weights[3][3];

KERNEL void filter(uint8_t *restrict out, const uint8_t *in, int (*weight)[3], int n) {
  for (int y = 0; y < n - 2; y++)
    for (int x = 0; x < n - 2; x++) {
      int sum = 0;
      for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
          sum += weight[j][i] * in[(y + j) * n + x + i];
      out[y * n + x] = sum >> 4;
    }
}

static void set_up(void) {
  for (int i = 0; i < 66 * 66; i++)
    image[i] = draw();
  for (int i = 0; i < 9; i++)
    weights[i / 3][i % 3] = draw() % 4;
}

static uint64_t step(int round) {
  filter(filtered, image, weights, hidden(66));
  return filtered[round % (66 * 66)];
}

MAIN(400)

// Stores through an index, a running sum, and a loop whose first iteration differs.
#include "harness/harness.h"

static uint8_t samples[2001];
static unsigned counts[256];
static int changes[2001];

KERNEL void tally(unsigned *count, const uint8_t *data, int n) {
  for (int i = 0; i < 256; i++)
    count[i] = 0;
  for (int i = 0; i < n; i++)
    count[data[i]]++;
  for (int i = 1; i < 256; i++)
    count[i] += count[i - 1];
}

KERNEL void differences(int *out, const uint8_t *data, int n) {
  for (int i = 0; i < n; i++)
    out[i] = i == 0 ? data[0] : data[i] - data[i - 1];
}

static void set_up(void) {
  for (int i = 0; i < 2001; i++)
    samples[i] = draw();
}

static uint64_t step(int round) {
  tally(counts, samples, hidden(2001));
  differences(changes, samples, hidden(2001));
  return counts[round % 256] + changes[round % 2001];
}

MAIN(2500)

// A bitwise CRC, with eight steps to the byte, and a hash with one long chain.
#include "harness/harness.h"

static uint8_t bytes[999];

KERNEL uint32_t crc(const uint8_t *data, size_t n) {
  uint32_t value = ~0u;
  while (n--) {
    value ^= *data++;
    for (int bit = 0; bit < 8; bit++)
      value = value >> 1 ^ (0xedb88320 & -(value & 1));
  }
  return ~value;
}

KERNEL uint32_t hash(const uint8_t *data, const uint8_t *end) {
  uint32_t value = 5381;
  for (; data != end; data++)
    value = value * 33 ^ *data;
  return value;
}

static void set_up(void) {
  for (int i = 0; i < 999; i++)
    bytes[i] = draw();
}

static uint64_t step(int round) {
  int n = hidden(999 - round % 4);
  return crc(bytes, n) + hash(bytes, bytes + n);
}

MAIN(600)

// Input for the compressors: lines of made-up words, some common and most rare, with a few numbers.
#include <stdint.h>
#include <stdio.h>

static uint64_t prose_state = 1;

static uint32_t prose_draw(void) {
  prose_state = prose_state * 6364136223846793005u + 1442695040888963407u;
  return prose_state >> 33;
}

static void write_prose(unsigned char *text, size_t size) {
  static const char letters[] = "eeeetttaaooiinnsshrdlcumwfgypbvk";
  unsigned char *end = text + size - 16;
  while (text < end) {
    uint32_t choice = prose_draw();
    // The rank of a word decides its spelling, and low ranks come most often.
    uint32_t rank = (choice >> 8) % (2u << choice % 13);
    uint64_t spelling = (rank + 1) * 0x9e3779b97f4a7c15u;
    for (int length = 2 + rank % 3 + (rank > 15 ? spelling >> 62 : 0); length > 0; length--) {
      *text++ = choice % 61 ? letters[spelling % 32] : '0' + prose_draw() % 10;
      spelling >>= 5;
    }
    *text++ = choice % 11 ? ' ' : '\n';
  }
  while (text < end + 16)
    *text++ = '.';
}

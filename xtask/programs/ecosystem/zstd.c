// Compresses standard input with Zstandard at several levels, and checks that it comes back.
#include <stdio.h>
#include <string.h>
#include <zstd.h>

static char text[4 << 20], packed[ZSTD_COMPRESSBOUND(sizeof text)], unpacked[sizeof text];

int main(void) {
  size_t size = fread(text, 1, sizeof text, stdin);
  for (int level = 1; level <= 13; level += 2) {
    size_t packed_size = ZSTD_compress(packed, sizeof packed, text, size, level);
    if (ZSTD_isError(packed_size) ||
        ZSTD_decompress(unpacked, sizeof unpacked, packed, packed_size) != size ||
        memcmp(text, unpacked, size) != 0)
      return 1;
    printf("level %d: %zu of %zu bytes\n", level, packed_size, size);
  }
}

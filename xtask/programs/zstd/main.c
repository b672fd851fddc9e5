// Compresses prose with Zstandard, in large frames and small ones, decompresses it, and sorts its
// suffixes as the dictionary builder does. The argument counts the rounds.
#include <dictBuilder/divsufsort.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "../prose.h"

enum { SIZE = 3 << 19, SORTED = 150000 };

static unsigned char text[SIZE], packed[ZSTD_COMPRESSBOUND(SIZE)], unpacked[SIZE];
static int suffixes[SORTED];

static void round_trip(ZSTD_CCtx *packer, ZSTD_DCtx *unpacker, int level, size_t frame) {
  size_t total = 0;
  uint32_t checksums = 0;
  ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);
  for (size_t start = 0; start < SIZE; start += frame) {
    size_t size = ZSTD_compress2(packer, packed, sizeof packed, text + start, frame);
    if (ZSTD_isError(size))
      abort();
    for (int times = 0; times < 3; times++)
      if (ZSTD_decompressDCtx(unpacker, unpacked, frame, packed, size) != frame)
        abort();
    if (memcmp(text + start, unpacked, frame))
      abort();
    total += size;
    checksums = checksums * 31 + packed[size - 1];
  }
  printf("level %d, frames of %zu: %zu bytes, %08x\n", level, frame, total, checksums);
}

static void sort_suffixes(void) {
  uint32_t digest = 0;
  if (divsufsort(text, suffixes, SORTED, 0))
    abort();
  for (int i = 0; i < SORTED; i++)
    digest = digest * 31 + suffixes[i];
  printf("suffixes: %08x\n", digest);
}

int main(int argc, char **argv) {
  ZSTD_CCtx *packer = ZSTD_createCCtx();
  ZSTD_DCtx *unpacker = ZSTD_createDCtx();
  for (int rounds = argc > 1 ? atoi(argv[1]) : 1; rounds > 0; rounds--) {
    write_prose(text, SIZE);
    round_trip(packer, unpacker, 1, SIZE);
    round_trip(packer, unpacker, 3, SIZE);
    round_trip(packer, unpacker, 2, 8192);
    sort_suffixes();
  }
  ZSTD_freeCCtx(packer);
  ZSTD_freeDCtx(unpacker);
}

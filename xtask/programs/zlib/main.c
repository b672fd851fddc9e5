// Compresses prose with zlib at three levels, and decompresses it. The argument counts the rounds.
#include <inftrees.c>
#include <zutil.c>

#include <stdlib.h>
#include <string.h>

#include "../prose.h"

enum { SIZE = 400000, GZIP_WINDOW = 16 + MAX_WBITS };

static unsigned char text[SIZE], packed[2 * SIZE], unpacked[SIZE];

static size_t pack(int level, int window) {
  z_stream stream = {.next_in = text, .avail_in = SIZE, .next_out = packed, .avail_out = 2 * SIZE};
  if (deflateInit2(&stream, level, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY) != Z_OK ||
      deflate(&stream, Z_FINISH) != Z_STREAM_END || deflateEnd(&stream) != Z_OK)
    abort();
  return stream.total_out;
}

// The output comes in pieces, as when a file is read.
static void unpack(size_t size, int window, size_t piece) {
  z_stream stream = {.next_in = packed, .avail_in = size, .next_out = unpacked};
  int status = inflateInit2(&stream, window);
  while (status == Z_OK) {
    size_t room = SIZE - stream.total_out;
    stream.avail_out = room < piece ? room : piece;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  if (status != Z_STREAM_END || inflateEnd(&stream) != Z_OK || memcmp(text, unpacked, SIZE))
    abort();
}

int main(int argc, char **argv) {
  for (int rounds = argc > 1 ? atoi(argv[1]) : 1; rounds > 0; rounds--) {
    write_prose(text, SIZE);
    for (int level = 1; level <= 7; level += 3) {
      int window = level == 4 ? GZIP_WINDOW : MAX_WBITS;
      size_t size = pack(level, window);
      for (size_t piece = 1024; piece < SIZE; piece *= 16)
        unpack(size, window, piece);
      printf("level %d: %zu bytes, CRC %08lx\n", level, size, crc32(0, packed, size));
    }
  }
}

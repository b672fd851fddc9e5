// The compressor, decompressor and checksums of zlib as one module.
#include <adler32.c>
#include <crc32.c>
#include <deflate.c>
#include <trees.c>

// Some headers of the decompressor have no guards, and only this file includes them all.
#include <inflate.c>

// The entropy coders, the decompressor and the suffix sorter of Zstandard as one module.
#include <common/entropy_common.c>
#include <common/fse_decompress.c>
#include <common/xxhash.c>
#include <compress/fse_compress.c>
#include <compress/hist.c>
#include <compress/huf_compress.c>
#include <decompress/huf_decompress.c>
#include <decompress/zstd_decompress.c>
#include <decompress/zstd_decompress_block.c>
#include <dictBuilder/divsufsort.c>

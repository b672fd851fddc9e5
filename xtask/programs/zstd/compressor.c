// What Zstandard needs beside the corpus's module, with the match finders of levels up to 4 alone.
#define ZSTD_EXCLUDE_GREEDY_BLOCK_COMPRESSOR
#define ZSTD_EXCLUDE_LAZY_BLOCK_COMPRESSOR
#define ZSTD_EXCLUDE_LAZY2_BLOCK_COMPRESSOR
#define ZSTD_EXCLUDE_BTLAZY2_BLOCK_COMPRESSOR
#define ZSTD_EXCLUDE_BTOPT_BLOCK_COMPRESSOR
#define ZSTD_EXCLUDE_BTULTRA_BLOCK_COMPRESSOR

#include <common/error_private.c>
#include <common/zstd_common.c>
#include <compress/zstd_compress.c>
#include <compress/zstd_compress_literals.c>
#include <compress/zstd_compress_sequences.c>
#include <compress/zstd_compress_superblock.c>
#include <compress/zstd_double_fast.c>
#include <compress/zstd_fast.c>
#include <compress/zstd_ldm.c>
#include <compress/zstd_preSplit.c>
#include <decompress/zstd_ddict.c>

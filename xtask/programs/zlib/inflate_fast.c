// The inner loop of zlib's decompressor. Its headers have no guards, so it is a module of its own.
#include <inffast.c>

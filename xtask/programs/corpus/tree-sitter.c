// The parser and the query engine of Tree-sitter.
#include <../src/lib.c>

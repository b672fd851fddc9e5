// The compiler, interpreter and built-in objects of QuickJS.
#include <quickjs/quickjs.c>

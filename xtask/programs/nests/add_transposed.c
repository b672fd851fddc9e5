// Adds a matrix to the transpose of another.
#define SIDE 1024
#define ROUNDS 30
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) c[i][j] = a[i][j] + b[j][i];
}

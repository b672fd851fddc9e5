// Multiplies in place by a unit triangular matrix.
#define SIDE 600
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) FOR(k, i + 1, n) b[i][j] += a[k][i] * b[k][j];
}

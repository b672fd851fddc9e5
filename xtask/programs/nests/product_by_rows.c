// Multiplies in ikj order, which is good as it is.
#define SIDE 600
#define ROUNDS 2
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(k, 0, n) FOR(j, 0, n) c[i][j] += a[i][k] * b[k][j];
}

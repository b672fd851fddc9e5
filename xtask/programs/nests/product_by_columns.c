// Multiplies in jki order.
#define SIDE 450
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(j, 0, n) FOR(k, 0, n) FOR(i, 0, n) c[i][j] += a[i][k] * b[k][j];
}

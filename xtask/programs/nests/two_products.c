// Multiplies three matrices through a temporary.
#define T float
#define SIDE 450
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) {
        c[i][j] = 0;
        FOR(k, 0, n) c[i][j] += a[i][k] * b[k][j];
    }
    FOR(i, 0, n) FOR(j, 0, n) {
        d[i][j] = 0;
        FOR(k, 0, n) d[i][j] += c[i][k] * a[k][j];
    }
}

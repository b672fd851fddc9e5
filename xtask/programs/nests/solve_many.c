// Substitutes forwards for each column of right-hand sides.
#define SIDE 600
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(j, 0, n) FOR(i, 0, n) {
        T rest = b[i][j];
        FOR(k, 0, i) rest -= a[i][k] * c[k][j];
        c[i][j] = rest / a[i][i];
    }
}

// Factors a symmetric matrix, column by column.
#define SIDE 800
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(j, 0, n) {
        FOR(k, 0, j) a[j][j] -= a[j][k] * a[j][k];
        a[j][j] = sqrt(a[j][j]);
        FOR(i, j + 1, n) {
            FOR(k, 0, j) a[i][j] -= a[i][k] * a[j][k];
            a[i][j] /= a[j][j];
        }
    }
}

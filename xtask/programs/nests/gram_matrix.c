// Takes the inner products of all pairs of columns.
#define T float
#define SIDE 550
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) {
        T sum = 0;
        FOR(k, 0, n) sum += a[k][i] * a[k][j];
        c[i][j] = sum;
    }
}

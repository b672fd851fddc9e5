// Takes the squared distance of each pair of rows.
#define T float
#define SIDE 550
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) {
        T sum = 0;
        FOR(k, 0, n) sum += (a[i][k] - b[j][k]) * (a[i][k] - b[j][k]);
        c[i][j] = sum;
    }
}

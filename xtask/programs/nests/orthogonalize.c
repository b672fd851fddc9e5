// Removes from each later column its part along one column.
#define SIDE 420
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(k, 0, n) FOR(j, k + 1, n) {
        T along = 0;
        FOR(i, 0, n) along += b[i][k] * a[i][j];
        FOR(i, 0, n) a[i][j] -= b[i][k] * along;
    }
}

// Blurs down the columns, one column at a time.
#define T float
#define SIDE 1100
#define ROUNDS 30
#include "nest.h"

KERNEL {
    FOR(j, 0, n) FOR(i, 1, n - 1) c[i][j] = (a[i - 1][j] + a[i][j] + a[i + 1][j]) / 3;
}

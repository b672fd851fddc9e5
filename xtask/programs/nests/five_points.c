// Relaxes a grid into another and back, which is good as it is.
#define SIDE 700
#define ROUNDS 200
#include "nest.h"

KERNEL {
    FOR(i, 1, n - 1) FOR(j, 1, n - 1) b[i][j] = 0.2 * (a[i][j] + a[i][j - 1] + a[i][j + 1] + a[i - 1][j] + a[i + 1][j]);
    FOR(i, 1, n - 1) FOR(j, 1, n - 1) a[i][j] = 0.2 * (b[i][j] + b[i][j - 1] + b[i][j + 1] + b[i - 1][j] + b[i + 1][j]);
}

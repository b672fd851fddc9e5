// Sweeps down and up each column, as an implicit solver does.
#define SIDE 900
#define ROUNDS 25
#include "nest.h"

KERNEL {
    FOR(j, 0, n) {
        FOR(i, 1, n) c[i][j] = (a[i][j] - 0.2 * c[i - 1][j]) / (1 + b[i][j]);
        for (int i = n - 2; i >= 0; i--) c[i][j] -= 0.3 * c[i + 1][j];
    }
}

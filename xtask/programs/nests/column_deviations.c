// Takes the mean and the deviation of each column.
#define SIDE 900
#define ROUNDS 60
#include "nest.h"

KERNEL {
    FOR(j, 0, n) {
        T mean = 0, spread = 0;
        FOR(i, 0, n) mean += a[i][j];
        mean /= n;
        FOR(i, 0, n) spread += (a[i][j] - mean) * (a[i][j] - mean);
        c[0][j] = mean;
        d[0][j] = spread / n;
    }
}

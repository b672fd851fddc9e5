// Relaxes all paths through each node in turn, which is good as it is.
#define T int
#define SIDE 700
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(k, 0, n) FOR(i, 0, n) FOR(j, 0, n) a[i][j] = a[i][k] + a[k][j] < a[i][j] ? a[i][k] + a[k][j] : a[i][j];
}

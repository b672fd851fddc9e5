// Adds two outer products of rows to a lower triangle.
#define SIDE 550
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, i + 1) FOR(k, 0, n) c[i][j] += a[j][k] * b[i][k] + b[j][k] * a[i][k];
}

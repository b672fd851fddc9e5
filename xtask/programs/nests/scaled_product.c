// Scales a matrix and adds a scaled product to it.
#define SIDE 500
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) {
        c[i][j] *= 0.9;
        FOR(k, 0, n) c[i][j] += 1.1 * a[i][k] * b[k][j];
    }
}

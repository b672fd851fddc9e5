// Multiplies a matrix by a vector.
#define SIDE 700
#define ROUNDS 300
#include "nest.h"

KERNEL {
    FOR(i, 0, n) {
        T sum = 0;
        FOR(j, 0, n) sum += a[i][j] * b[0][j];
        c[0][i] = sum;
    }
}

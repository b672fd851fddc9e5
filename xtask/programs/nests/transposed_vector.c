// Multiplies a transposed matrix by a vector.
#define SIDE 900
#define ROUNDS 120
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) c[0][i] += a[j][i] * b[0][j];
}

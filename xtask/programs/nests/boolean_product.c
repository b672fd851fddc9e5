// Finds which nodes are two steps apart.
#define T uint8_t
#define SIDE 650
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(i, 0, n) FOR(j, 0, n) {
        T any = 0;
        FOR(k, 0, n) any |= a[i][k] & b[k][j];
        c[i][j] = any;
    }
}

// Smooths each row by a recurrence.
#define T float
#define SIDE 800
#define ROUNDS 100
#include "nest.h"

KERNEL {
    FOR(i, 0, n) {
        T level = 0;
        FOR(j, 0, n) c[i][j] = level = 0.75f * level + 0.25f * a[i][j];
    }
}

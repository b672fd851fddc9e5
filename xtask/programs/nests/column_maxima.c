// Divides each column by its greatest element.
#define T float
#define SIDE 1000
#define ROUNDS 50
#include "nest.h"

KERNEL {
    FOR(j, 0, n) {
        T most = 0;
        FOR(i, 0, n) most = a[i][j] > most ? a[i][j] : most;
        FOR(i, 0, n) c[i][j] = a[i][j] / most;
    }
}

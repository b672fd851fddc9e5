// Sums the pull of all bodies on each.
#define T float
#define SIDE 1200
#define ROUNDS 80
#include "nest.h"

KERNEL {
    FOR(i, 0, n) {
        T x = 0, y = 0;
        FOR(j, 0, n) {
            T dx = a[0][j] - a[0][i], dy = a[1][j] - a[1][i], weight = 1 / (dx * dx + dy * dy + 0.01f);
            x += dx * weight;
            y += dy * weight;
        }
        c[0][i] = x;
        d[0][i] = y;
    }
}

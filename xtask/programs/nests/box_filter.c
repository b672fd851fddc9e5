// Averages a square window around each pixel.
#define T float
#define SIDE 800
#define ROUNDS 3
#include "nest.h"

KERNEL {
    int side = n / 100;
    FOR(y, 0, n - side) FOR(x, 0, n - side) {
        T sum = 0;
        FOR(v, 0, side) FOR(u, 0, side) sum += a[y + v][x + u];
        c[y][x] = sum / (side * side);
    }
}

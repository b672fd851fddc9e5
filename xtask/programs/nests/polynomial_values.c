// Evaluates a polynomial at many points.
#define SIDE 600
#define ROUNDS 6
#include "nest.h"

KERNEL {
    T *x = a[0], *y = c[0];
    FOR(i, 0, n * n) {
        T value = 0;
        FOR(k, 0, n / 12) value = value * x[i] + b[0][k];
        y[i] = value;
    }
}

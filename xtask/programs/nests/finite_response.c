// Filters a long signal.
#define T float
#define SIDE 700
#define ROUNDS 6
#include "nest.h"

KERNEL {
    T *in = a[0], *out = c[0];
    FOR(t, 0, n * n - n) {
        T sum = 0;
        FOR(k, 0, n / 10) sum += b[0][k] * in[t + k];
        out[t] = sum;
    }
}

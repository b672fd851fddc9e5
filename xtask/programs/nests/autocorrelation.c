// Correlates a long signal with itself at many lags.
#define T float
#define SIDE 500
#define ROUNDS 2
#include "nest.h"

KERNEL {
    T *signal = a[0];
    FOR(lag, 0, n) {
        T sum = 0;
        FOR(t, 0, n * n - n) sum += signal[t] * signal[t + lag];
        c[0][lag] = sum;
    }
}

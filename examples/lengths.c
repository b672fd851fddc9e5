#include <math.h>

void lengths(float *length, const float *x, const float *y, int n) {
    for (int i = 0; i < n; i++)
        length[i] = sqrtf(x[i] * x[i] - y[i] * y[i]);
}

// What each nest's program shares. It defines `kernel`, which is given four square matrices of side `n`.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef T
#define T double
#endif

#define KERNEL __attribute__((noinline)) void kernel(int n, T a[n][n], T b[n][n], T c[n][n], T d[n][n])
#define FOR(i, start, end) for (int i = start; i < end; i++)

KERNEL;

static volatile int side = SIDE, rounds = ROUNDS;

int main(void) {
    int n = side;
    size_t cells = (size_t)n * n;
    T *m[4];
    uint32_t state = 1;
    for (int k = 0; k < 4; k++) {
        m[k] = malloc(cells * sizeof(T));
        for (size_t i = 0; i < cells; i++) {
            state = state * 1664525u + 1013904223u;
            // Integers are small; floats lie below one, with a dominant diagonal.
            m[k][i] = (T)0.5 == 0 ? (T)(state >> 26) : (T)((state >> 8) / 17e6 / n);
        }
        for (int i = 0; i < n && (T)0.5 != 0; i++)
            m[k][(size_t)i * n + i] += 1;
    }
    for (int round = rounds; round > 0; round--)
        kernel(n, (void *)m[0], (void *)m[1], (void *)m[2], (void *)m[3]);
    uint64_t hash = 1;
    for (int k = 0; k < 4; k++) {
        for (size_t i = 0; i < cells; i++) {
            uint64_t bits = 0;
            memcpy(&bits, &m[k][i], sizeof(T));
            hash = (hash ^ hash >> 32 ^ bits) * 1099511628211u;
        }
        free(m[k]);
    }
    printf("%016" PRIx64 "\n", hash);
}

// Finds the best way into each state at each step.
#define T int
#define SIDE 550
#define ROUNDS 1
#include "nest.h"

KERNEL {
    FOR(t, 1, n) FOR(state, 0, n) {
        T best = 0;
        FOR(from, 0, n) {
            T score = c[t - 1][from] + a[from][state];
            best = score > best ? score : best;
        }
        c[t][state] = best + b[t][state];
    }
}

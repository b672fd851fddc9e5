// Fills the table of a longest common subsequence, whose order is forced.
#define T int
#define SIDE 900
#define ROUNDS 60
#include "nest.h"

KERNEL {
    FOR(i, 1, n) FOR(j, 1, n) {
        T longer = c[i - 1][j] > c[i][j - 1] ? c[i - 1][j] : c[i][j - 1];
        c[i][j] = a[0][i] == b[0][j] ? c[i - 1][j - 1] + 1 : longer;
    }
}

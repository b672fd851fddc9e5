// Fills a knapsack table whose items run along the rows.
#define T int
#define SIDE 1000
#define ROUNDS 50
#include "nest.h"

KERNEL {
    FOR(item, 1, n) FOR(room, 8, n) {
        T taken = c[room - 8][item - 1] + a[0][item];
        c[room][item] = taken > c[room][item - 1] ? taken : c[room][item - 1];
    }
}

/* A solver that always goes on to the nearest town that it has not seen. */

#include <stdio.h>

enum { MOST_TOWNS = 1000 };

static long x[MOST_TOWNS], y[MOST_TOWNS];
static int is_seen[MOST_TOWNS];

static long squared_distance(int from, int to) {
    long across = x[from] - x[to], down = y[from] - y[to];
    return across * across + down * down;
}

int main(void) {
    int towns, regions;
    if (scanf("%d %d", &towns, &regions) != 2 || towns > MOST_TOWNS) return 1;
    for (int town = 0; town < towns; town++) {
        if (scanf("%ld %ld", &x[town], &y[town]) != 2) return 1;
    }
    for (int here = 0; here >= 0;) {
        printf("%d\n", here);
        is_seen[here] = 1;
        int next = -1;
        for (int town = 0; town < towns; town++) {
            if (is_seen[town]) continue;
            if (next < 0 || squared_distance(here, town) < squared_distance(here, next)) next = town;
        }
        here = next;
    }
    return 0;
}

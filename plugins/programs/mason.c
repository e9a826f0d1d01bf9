/* A Khiva program in C: it wanders, and later walls up the doorways that it comes to. */
#include <stdio.h>
#include <string.h>

static int width, height;
static char grid[64][65];

static int is_open(int x, int y) {
    return x >= 0 && y >= 0 && x < width && y < height && grid[y][x] == '.';
}

int main(void) {
    static const int DX[] = {0, 1, 0, -1}, DY[] = {-1, 0, 1, 0};
    int turn, limit, budget, players, me, x[8], y[8];
    char facing[8][2];

    FILE *in = fopen("map.in", "r");
    if (!in || fscanf(in, "%d %d %d %d %d %d %d", &width, &height, &turn, &limit, &budget, &players, &me) != 7)
        return 1;
    for (int p = 0; p < players; p++)
        if (fscanf(in, "%d %d %1s", &x[p], &y[p], facing[p]) != 3) return 1;
    for (int row = 0; row < height; row++)
        if (fscanf(in, "%64s", grid[row]) != 1) return 1;

    int way = (int)strcspn("NESW", facing[me]), dx = DX[way], dy = DY[way];
    int ahead_x = x[me] + dx, ahead_y = y[me] + dy;
    int is_door = !is_open(ahead_x + dy, ahead_y + dx) && !is_open(ahead_x - dy, ahead_y - dx);
    char action = !is_open(ahead_x, ahead_y) || turn % 7 == 6 ? 'C' : is_door && turn > limit / 4 ? 'B' : 'M';

    FILE *out = fopen("mason.out", "w");
    return !out || fputc(action, out) == EOF || fclose(out) != 0;
}

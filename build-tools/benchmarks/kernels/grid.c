/* Conway's Life on a grid of bytes. Native compilers can vectorise it. */
#include "kernel.h"

enum { SIDE = 258, GENERATIONS = 240 };

typedef uint8_t row_t[SIDE];

static row_t even[SIDE];
static row_t odd[SIDE];

static void generate(row_t *restrict from, row_t *restrict to)
{
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            uint8_t around = (uint8_t)(from[y - 1][x - 1] + from[y - 1][x] + from[y - 1][x + 1] +
                                       from[y][x - 1] + from[y][x + 1] + from[y + 1][x - 1] +
                                       from[y + 1][x] + from[y + 1][x + 1]);
            to[y][x] = (around | from[y][x]) == 3;
        }
    }
}

uint32_t kernel(uint32_t seed)
{
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            even[y][x] = next_random(&seed) >> 22 == 0;
        }
    }
    for (int generation = 0; generation < GENERATIONS; generation += 2) {
        generate(even, odd);
        generate(odd, even);
    }
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            seed = seed * 3 + even[y][x];
        }
    }
    return seed;
}

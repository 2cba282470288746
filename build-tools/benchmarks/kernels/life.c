/* Conway's Life as it is often written: through a pointer, and with a branch. */
#include "kernel.h"

enum { SIDE = 258, GENERATIONS = 40 };

static uint8_t boards[2][SIDE * SIDE];

__attribute__((noinline)) static void generate(const uint8_t *from, uint8_t *to)
{
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            const uint8_t *c = &from[y * SIDE + x];
            int around = c[-SIDE - 1] + c[-SIDE] + c[-SIDE + 1] + c[-1] + c[1] + c[SIDE - 1] +
                         c[SIDE] + c[SIDE + 1];
            to[y * SIDE + x] = around == 3 || (around == 2 && *c);
        }
    }
}

uint32_t kernel(uint32_t seed)
{
    for (int i = SIDE; i < SIDE * (SIDE - 1); i++) {
        boards[0][i] = next_random(&seed) >> 22 == 0;
    }
    for (int generation = 0; generation < GENERATIONS; generation++) {
        generate(boards[generation % 2], boards[1 - generation % 2]);
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        seed = seed * 3 + boards[0][i];
    }
    return seed;
}

#include "consoles/wasm4/noise.h"

enum { STATE_BITS = 32, FEW_STEPS = 16 };

static uint32_t step(uint32_t state)
{
    state ^= (uint32_t)((int32_t)state >> 7);
    state ^= state << 9;
    return state ^ (uint32_t)((int32_t)state >> 13);
}

/* A step is linear in the state's bits, so any number of them is a matrix: each bit's image. */
static uint32_t apply(const uint32_t *matrix, uint32_t state)
{
    uint32_t result = 0;
    for (; state; state &= state - 1) {
        result ^= matrix[__builtin_ctz(state)];
    }
    return result;
}

/* The matrix for 2^power steps. */
static const uint32_t *leap(int power)
{
    static _Thread_local uint32_t leaps[STATE_BITS][STATE_BITS];
    static _Thread_local int known;
    for (; known <= power; known++) {
        for (int bit = 0; bit < STATE_BITS; bit++) {
            leaps[known][bit] =
                known ? apply(leaps[known - 1], leaps[known - 1][bit]) : step(1u << bit);
        }
    }
    return leaps[power];
}

uint32_t wasm4_noise_advance(uint32_t state, uint32_t steps)
{
    for (; steps % FEW_STEPS; steps--) {
        state = step(state);
    }
    for (; steps; steps &= steps - 1) {
        state = apply(leap(__builtin_ctz(steps)), state);
    }
    return state;
}

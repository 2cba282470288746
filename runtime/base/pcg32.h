/* Melissa O'Neill's PCG32 (XSH-RR 64/32). A seed gives the numbers that her own code would. */
#pragma once

#include <stdint.h>

/* The increment follows from the stream, so a snapshot needs only `state`. */
typedef struct {
    uint64_t state;
    uint64_t increment;
} pcg32_t;

static inline uint32_t pcg32_next(pcg32_t *generator)
{
    uint64_t old = generator->state;
    generator->state = old * 6364136223846793005u + generator->increment;
    uint32_t shifted = (uint32_t)(((old >> 18) ^ old) >> 27);
    uint32_t rotation = (uint32_t)(old >> 59);
    return shifted >> rotation | shifted << (-rotation & 31);
}

static inline pcg32_t pcg32_seeded(uint64_t seed, uint64_t stream)
{
    pcg32_t generator = {0, stream << 1 | 1};
    pcg32_next(&generator);
    generator.state += seed;
    pcg32_next(&generator);
    return generator;
}

/* Takes exactly one output and scales it to [0, count), for a count up to 2^32. */
static inline uint32_t pcg32_below(pcg32_t *generator, uint64_t count)
{
    return (uint32_t)(pcg32_next(generator) * count >> 32);
}

/* Moves a random choice of `wanted` items to the front, in a random order. */
static inline void pcg32_shuffle(pcg32_t *generator, uint32_t *items, uint32_t count,
                                 uint32_t wanted)
{
    for (uint32_t i = 0; i < wanted; i++) {
        uint32_t chosen = i + pcg32_below(generator, count - i);
        uint32_t item = items[chosen];
        items[chosen] = items[i];
        items[i] = item;
    }
}

#include "twister.h"

enum { WORDS = 624, TWIST_OFFSET = 397 };

static uint32_t state[WORDS];
static uint32_t position;

static uint32_t spread(uint32_t word)
{
    return word ^ word >> 30;
}

static uint32_t next_to_seed(uint32_t index)
{
    if (index + 1 < WORDS) {
        return index + 1;
    }
    state[0] = state[WORDS - 1];
    return 1;
}

/* The reference init_by_array, with a key of as few words as hold the seed. */
void twister_seed(uint64_t seed)
{
    const uint32_t key[] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
    uint32_t key_size = key[1] ? 2 : 1;
    state[0] = 19650218;
    for (uint32_t i = 1; i < WORDS; i++) {
        state[i] = 1812433253 * spread(state[i - 1]) + i;
    }
    uint32_t at = 1;
    for (uint32_t i = 0; i < WORDS; i++, at = next_to_seed(at)) {
        state[at] =
            (state[at] ^ spread(state[at - 1]) * 1664525) + key[i % key_size] + i % key_size;
    }
    for (uint32_t i = 1; i < WORDS; i++, at = next_to_seed(at)) {
        state[at] = (state[at] ^ spread(state[at - 1]) * 1566083941) - at;
    }
    state[0] = 0x80000000;
    position = 0;
}

/* Twists one word at a time, which gives the same numbers as twisting all at once. */
static uint32_t next_output(void)
{
    uint32_t following = (position + 1) % WORDS;
    uint32_t joined = (state[position] & 0x80000000) | (state[following] & 0x7FFFFFFF);
    uint32_t word =
        state[(position + TWIST_OFFSET) % WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DF : 0);
    state[position] = word;
    position = following;

    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680;
    word ^= word << 15 & 0xEFC60000;
    return word ^ word >> 18;
}

int twister_below(int count)
{
    uint32_t value;
    do {
        value = next_output() >> __builtin_clz((uint32_t)count);
    } while (value >= (uint32_t)count);
    return (int)value;
}

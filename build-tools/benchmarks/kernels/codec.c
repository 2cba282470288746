/* LZSS with hash chains and a bit stream: packs a level, then unpacks it. */
#include "kernel.h"

enum { SIZE = 1 << 18, WINDOW = 4096, SHORTEST = 3, LONGEST = 18, PROBES = 12, ROUNDS = 4 };

typedef struct {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} stream_t;

static uint8_t plain[SIZE + LONGEST];
static uint8_t packed[SIZE * 9 / 8 + 16];
static uint8_t unpacked[SIZE + LONGEST];
static int32_t newest[1 << 13];
static int32_t previous[WINDOW];

static void put(stream_t *stream, uint32_t value, unsigned width)
{
    stream->bits |= (uint64_t)value << stream->count;
    for (stream->count += width; stream->count >= 8; stream->count -= 8) {
        *stream->at++ = (uint8_t)stream->bits;
        stream->bits >>= 8;
    }
}

static uint32_t take(stream_t *stream, unsigned width)
{
    for (; stream->count < width; stream->count += 8) {
        stream->bits |= (uint64_t)*stream->at++ << stream->count;
    }
    uint32_t value = (uint32_t)stream->bits & ((1u << width) - 1);
    stream->bits >>= width;
    stream->count -= width;
    return value;
}

static int remember(int at)
{
    uint32_t key = (uint32_t)(plain[at] | plain[at + 1] << 8 | plain[at + 2] << 16);
    int32_t *slot = &newest[key * 2654435761u >> 19];
    previous[at % WINDOW] = *slot;
    *slot = at;
    return previous[at % WINDOW];
}

static void pack(stream_t *out)
{
    for (size_t i = 0; i < sizeof newest / sizeof *newest; i++) {
        newest[i] = -WINDOW;
    }
    for (int at = 0; at < SIZE;) {
        int best = 1;
        int distance = 0;
        int earlier = remember(at);
        for (int probe = 0; probe < PROBES && at - earlier < WINDOW; probe++) {
            int length = 0;
            while (length < LONGEST && plain[earlier + length] == plain[at + length]) {
                length++;
            }
            if (length >= SHORTEST && length > best) {
                best = length;
                distance = at - earlier;
            }
            earlier = previous[earlier % WINDOW];
        }
        if (distance) {
            put(out, (uint32_t)(distance << 5 | (best - SHORTEST) << 1 | 1), 17);
        } else {
            put(out, (uint32_t)plain[at] << 1, 9);
        }
        for (at++; --best && at < SIZE; at++) {
            remember(at);
        }
    }
    put(out, 0, 7);
}

static void unpack(stream_t *in)
{
    for (uint8_t *to = unpacked; to < unpacked + SIZE;) {
        if (take(in, 1)) {
            uint32_t length = SHORTEST + take(in, 4);
            for (const uint8_t *from = to - take(in, 12); length; length--) {
                *to++ = *from++;
            }
        } else {
            *to++ = (uint8_t)take(in, 8);
        }
    }
}

uint32_t kernel(uint32_t seed)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < SIZE; i++) {
            uint32_t dice = next_random(&seed);
            plain[i] = i < 64 || dice >> 21 == 0 ? (uint8_t)(dice % 24) : plain[i - 64];
        }
        stream_t out = {packed, 0, 0};
        pack(&out);
        unpack(&(stream_t){packed, 0, 0});
        for (int i = 0; i < SIZE; i++) {
            seed = seed * 33 ^ unpacked[i];
        }
        seed += (uint32_t)(out.at - packed);
    }
    return seed;
}

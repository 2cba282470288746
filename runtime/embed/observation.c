/* A game as an array of bytes, for a learner. */
#include "consoles/cells.h"
#include "embed/instance.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { RGB_DEPTH = 3, CELL_DEPTH = 1 + 2 * RGB_DEPTH, PIXELS_PER_BYTE = 4, CACHE_SIZE = 1 << 20 };

/* Each view's items, row after row, are what `write` makes of its source. */
typedef struct source {
    size_t width;
    size_t height;
    uint32_t depth;
    void (*write)(const struct source *source, size_t first, size_t count, uint8_t *to);
    packed_screen_t packed;
    cell_screen_t cells;
    const uint32_t *pixels;
    const uint8_t *memory;
    bool skips_cache; /* a large batch's pictures would push its games out of the CPU's cache */
} source_t;

static void put_colour(uint8_t *to, uint32_t colour)
{
    to[0] = (uint8_t)(colour >> 16);
    to[1] = (uint8_t)(colour >> 8);
    to[2] = (uint8_t)colour;
}

static void write_pixels(const source_t *source, size_t first, size_t count, uint8_t *to)
{
    const uint32_t *pixels = source->pixels + first;
    for (size_t i = 0; i + 1 < count; i++) { /* the next pixel covers the fourth byte */
        store_u32(to + RGB_DEPTH * i, __builtin_bswap32(pixels[i]) >> 8);
    }
    put_colour(to + RGB_DEPTH * (count - 1), pixels[count - 1]);
}

static uint8_t index_at(const uint8_t *packed, size_t pixel)
{
    return packed[pixel / PIXELS_PER_BYTE] >> pixel % PIXELS_PER_BYTE * 2 & 3;
}

/* Compilers do not find these vectors by themselves, and they are ten times as fast. */
typedef uint8_t run_t __attribute__((vector_size(16)));

enum { RUN_PIXELS = sizeof(run_t) * PIXELS_PER_BYTE };

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
#define SHUFFLE(left, right, ...) __builtin_shuffle(left, right, (run_t){__VA_ARGS__})
#endif

static void interleave(run_t left, run_t right, run_t *both)
{
    both[0] = SHUFFLE(left, right, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    both[1] = SHUFFLE(left, right, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

static void store_run(uint8_t *to, run_t run, bool skips_cache)
{
#ifdef __SSE2__
    if (skips_cache) {
        _mm_stream_si128((__m128i *)to, (__m128i)run);
        return;
    }
#endif
    (void)skips_cache;
    memcpy(to, &run, sizeof run);
}

static inline void unpack_pairs(run_t pairs, uint8_t *to, bool skips_cache)
{
    run_t pixels[2];
    interleave(pairs & 3, pairs >> 2 & 3, pixels);
    store_run(to, pixels[0], skips_cache);
    store_run(to + sizeof(run_t), pixels[1], skips_cache);
}

static void unpack_run(const uint8_t *from, uint8_t *to, bool skips_cache)
{
    run_t run;
    run_t pairs[2];
    memcpy(&run, from, sizeof run);
    interleave(run, run >> 4, pairs);
    unpack_pairs(pairs[0], to, skips_cache);
    unpack_pairs(pairs[1], to + RUN_PIXELS / 2, skips_cache);
}

/* In this and the next, a row starts on a whole byte. */
static void write_indices(const source_t *source, size_t first, size_t count, uint8_t *to)
{
    const uint8_t *packed = source->packed.pixels + first / PIXELS_PER_BYTE;
    size_t done = 0;
    for (; done + RUN_PIXELS <= count; done += RUN_PIXELS) {
        unpack_run(packed + done / PIXELS_PER_BYTE, to + done, source->skips_cache);
    }
#ifdef __SSE2__
    if (source->skips_cache) {
        _mm_sfence();
    }
#endif
    for (; done < count; done++) {
        to[done] = index_at(packed, done);
    }
}

static void write_packed_pixels(const source_t *source, size_t first, size_t count, uint8_t *to)
{
    const uint8_t *packed = source->packed.pixels + first / PIXELS_PER_BYTE;
    const uint32_t *palette = source->packed.palette;
    uint8_t pairs[16][8] = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        put_colour(pairs[i], palette[i & 3]);
        put_colour(pairs[i] + RGB_DEPTH, palette[i >> 2]);
    }
    uint8_t fours[256][16]; /* the colours of each byte's pixels, and bytes that the next covers */
    for (size_t i = 0; i < COUNT_OF(fours); i++) {
        memcpy(fours[i], pairs[i & 15], sizeof pairs[0]);
        memcpy(fours[i] + sizeof pairs[0] - 2, pairs[i >> 4], sizeof pairs[0]);
    }
    size_t done = 0;
    for (; (done + 2) * PIXELS_PER_BYTE <= count; done++) {
        memcpy(to + done * PIXELS_PER_BYTE * RGB_DEPTH, fours[packed[done]], sizeof fours[0]);
    }
    for (done *= PIXELS_PER_BYTE; done < count; done++) {
        put_colour(to + done * RGB_DEPTH, palette[index_at(packed, done)]);
    }
}

static void write_cells(const source_t *source, size_t first, size_t count, uint8_t *to)
{
    for (size_t i = first; i < first + count; i++, to += CELL_DEPTH) {
        to[0] = source->cells.characters[i];
        put_colour(to + 1, source->cells.foregrounds[i]);
        put_colour(to + 1 + RGB_DEPTH, source->cells.backgrounds[i]);
    }
}

static void write_memory(const source_t *source, size_t first, size_t count, uint8_t *to)
{
    memcpy(to, source->memory + first, count);
}

static bool find_source(cartc_game_t *game, cartc_view_t view, source_t *source)
{
    const game_t *playing = session_game(game->session);
    const console_t *console = playing->console;
    if ((view == CARTC_VIEW_INDICES || view == CARTC_VIEW_RGB) && console->packed_screen) {
        packed_screen_t packed = console->packed_screen(playing->state);
        bool is_rgb = view == CARTC_VIEW_RGB;
        *source = (source_t){packed.width, packed.height, is_rgb ? RGB_DEPTH : 1,
                             is_rgb ? write_packed_pixels : write_indices, .packed = packed};
    } else if (view == CARTC_VIEW_RGB && console->draw) {
        const canvas_t *canvas = console->draw(playing->state, playing->config.picture_size);
        *source = (source_t){canvas->width, canvas->height, RGB_DEPTH, write_pixels,
                             .pixels = canvas->pixels};
    } else if (view == CARTC_VIEW_CELLS && console->cells) {
        cell_screen_t cells = console->cells->screen(playing->state);
        *source = (source_t){cells.width, cells.height, CELL_DEPTH, write_cells, .cells = cells};
    } else if (view == CARTC_VIEW_MEMORY) {
        guest_t *guest = api_host_guest(playing->host, 0);
        const guest_memory_t *memory = guest_memory(guest, 0);
        *source = (source_t){guest_last_trap(guest)->kind ? 0 : memory->size, 1, 1, write_memory,
                             .memory = memory->data};
    } else {
        return FAIL(&game->problem, STATUS_BAD_INPUT, "the %s console has no %s", console->name,
                    view == CARTC_VIEW_RGB       ? "screen"
                    : view == CARTC_VIEW_INDICES ? "palette, so its pixels have no indices"
                    : view == CARTC_VIEW_CELLS   ? "cells"
                                                 : "such view");
    }
    return true;
}

bool embed_observe(cartc_game_t *game, cartc_observation_t *observation, size_t batch_size)
{
    source_t source;
    if (!find_source(game, observation->view, &source)) {
        return false;
    }
    observation->depth = source.depth;
    size_t width = observation->width;
    size_t height = observation->height;
    if (!observation->bytes) {
        observation->width = source.width;
        observation->height = source.height;
    } else if (width && width == source.width && height == source.height) {
        source.skips_cache = batch_size * width * height > CACHE_SIZE &&
                             (uintptr_t)observation->bytes % sizeof(run_t) == 0;
        source.write(&source, 0, width * height, observation->bytes);
    } else {
        memset(observation->bytes, 0, width * height * source.depth);
        size_t count = width < source.width ? width : source.width;
        for (size_t row = 0; count && row < height && row < source.height; row++) {
            source.write(&source, row * source.width, count,
                         observation->bytes + row * width * source.depth);
        }
    }
    return true;
}

static bool observe(cartc_game_t *game, void *observation)
{
    return embed_observe(game, observation, 1);
}

cartc_result_t cartc_game_observe(cartc_game_t *game, cartc_observation_t *observation)
{
    return embed_call(game, observe, observation);
}

/* What the drawing calls share: framebuffer pixels, 32 to a word with the leftmost lowest.
 *
 * A masked store may reach a few bytes beyond the framebuffer. Those are inside the page, and are
 * written back unchanged. */
#pragma once

#include "consoles/wasm4/draw.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The low bit of every pixel. */
#define PIXEL_LOW_BITS UINT64_C(0x5555555555555555)

enum { PIXELS_PER_WORD = 32 };

/* One nibble of DRAW_COLORS, repeated across a word. */
typedef struct {
    uint64_t colour;
    uint64_t opaque; /* all ones or all zeros */
} pen_t;

/* Slots count from 0. */
static inline unsigned draw_colour(const uint8_t *memory, unsigned slot)
{
    return (unsigned)load_u16(memory + WASM4_DRAW_COLORS) >> 4 * slot & 15u;
}

/* The colour of a transparent pen is 3, which an oval's outline relies on. */
static inline pen_t pen_in_slot(const uint8_t *memory, unsigned slot)
{
    unsigned nibble = draw_colour(memory, slot);
    return (pen_t){((nibble - 1) & 3) * PIXEL_LOW_BITS, nibble ? UINT64_MAX : 0};
}

/* The bits of `chosen` where the mask is set, and of `other` elsewhere. */
static inline uint64_t select_bits(uint64_t mask, uint64_t chosen, uint64_t other)
{
    return other ^ ((other ^ chosen) & mask);
}

static inline void paint_word(uint8_t *word, uint64_t mask, uint64_t colours)
{
    store_u64(word, select_bits(mask, colours, load_u64(word)));
}

static inline uint8_t *screen_row(uint8_t *memory, int64_t y)
{
    return memory + WASM4_FRAMEBUFFER + y * WASM4_ROW_BYTES;
}

static inline bool is_on_screen(int64_t position)
{
    return (uint64_t)position < WASM4_SCREEN_SIZE;
}

/* The pixel must be on the screen. */
static inline void paint_pixel(uint8_t *memory, int64_t x, int64_t y, uint64_t colour)
{
    uint8_t *byte = screen_row(memory, y) + (x >> 2);
    *byte = (uint8_t)select_bits(3u << (x & 3) * 2, colour, *byte);
}

static inline int64_t least(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

static inline int64_t greatest(int64_t left, int64_t right)
{
    return left > right ? left : right;
}

/* Columns or rows from `first` up to, but not including, `end`. */
typedef struct {
    int64_t first;
    int64_t end;
} span_t;

/* The part of a run that is on the screen. */
static inline span_t visible_span(int64_t first, int64_t length)
{
    return (span_t){greatest(first, 0), least(first + length, WASM4_SCREEN_SIZE)};
}

static inline bool span_is_empty(span_t span)
{
    return span.first >= span.end;
}

/* Of the word that starts at that column, the pixels in the span. */
static inline uint64_t span_mask(span_t columns, int64_t origin)
{
    int64_t before = greatest(columns.first - origin, 0);
    int64_t after = greatest(origin + PIXELS_PER_WORD - columns.end, 0);
    return before + after >= PIXELS_PER_WORD ? 0
                                             : UINT64_MAX << 2 * before & UINT64_MAX >> 2 * after;
}

ALWAYS_INLINE void paint_words_down(uint8_t *word, int64_t count, uint64_t mask, uint64_t colours)
{
    const uint64_t kept = ~mask;
    colours &= mask;
    if (count & 1) {
        store_u64(word, (load_u64(word) & kept) | colours);
        word += WASM4_ROW_BYTES;
    }
    for (; count >= 2; count -= 2, word += (ptrdiff_t)2 * WASM4_ROW_BYTES) {
        store_u64(word, (load_u64(word) & kept) | colours);
        store_u64(word + WASM4_ROW_BYTES, (load_u64(word + WASM4_ROW_BYTES) & kept) | colours);
    }
}

/* Clips, then paints a column of words at a time. */
ALWAYS_INLINE void paint_box(uint8_t *memory, int64_t x, int64_t y, int64_t width, int64_t height,
                             uint64_t colour)
{
    span_t columns = visible_span(x, width);
    span_t rows = visible_span(y, height);
    if (span_is_empty(columns) || span_is_empty(rows)) {
        return;
    }
    uint8_t *top = screen_row(memory, rows.first);
    int64_t count = rows.end - rows.first;
    if (columns.end - columns.first == WASM4_SCREEN_SIZE) {
        memset(top, (uint8_t)colour, (size_t)count * WASM4_ROW_BYTES);
        return;
    }
    size_t first = (size_t)columns.first;
    size_t last = (size_t)columns.end - 1;
    uint64_t mask = UINT64_MAX << first % PIXELS_PER_WORD * 2;
    for (size_t word = first / PIXELS_PER_WORD; word < last / PIXELS_PER_WORD; word++) {
        paint_words_down(top + word * 8, count, mask, colour);
        mask = UINT64_MAX;
    }
    mask &= UINT64_MAX >> (62 - last % PIXELS_PER_WORD * 2);
    paint_words_down(top + last / PIXELS_PER_WORD * 8, count, mask, colour);
}

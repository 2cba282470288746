/* Text, from glyphs that are already in the framebuffer's format. */
#include "consoles/wasm4/row_pair.h"

/* With up to three pixels before them in their first byte, this many still fit a word. */
enum { RUN_GLYPHS = 3 };

/* Glyphs side by side. The first is at least partly on the screen. */
typedef struct {
    row_pair_t glyphs[RUN_GLYPHS]; /* the eight rows of each */
    unsigned count;
    int64_t x;
    int64_t y;
} run_t;

/* The ink of two rows. */
ALWAYS_INLINE row_pair_t ink_of(const run_t *run, pair_bytes_t indices)
{
    const uint64_t first = 0xffff;
    return (look_up(run->glyphs[0], indices) & first) |
           (look_up(run->glyphs[1], indices) & first << 16) |
           (look_up(run->glyphs[2], indices) & first << 32);
}

ALWAYS_INLINE void paint_run(uint8_t *memory, const run_t *run, pen_t ink, pen_t paper)
{
    span_t columns = visible_span(run->x, (int64_t)run->count * FONT_SIZE);
    span_t rows = visible_span(run->y, FONT_SIZE);
    int64_t origin = run->x & ~3;
    uint64_t mask =
        (UINT64_C(1) << 2 * (columns.end - origin)) - (UINT64_C(1) << 2 * (columns.first - origin));
    uint8_t *word = screen_row(memory, rows.first) + (run->x >> 2);
    pair_bytes_t indices = (pair_bytes_t){0, 1, 0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3, 2, 3} +
                           (uint8_t)(2 * (rows.first - run->y));
    for (int64_t left = rows.end - rows.first; left > 0; left -= 2, indices += 4) {
        row_pair_t is_ink = ink_of(run, indices & 15) << 2 * (run->x - origin);
        row_pair_t opaque = (paper.opaque & mask) ^ (is_ink & ((paper.opaque ^ ink.opaque) & mask));
        row_pair_t colours = paper.colour ^ (is_ink & (paper.colour ^ ink.colour));
        if (left == 1) {
            paint_word(word, opaque[0], colours[0]);
            return;
        }
        paint_pair(word, WASM4_ROW_BYTES, opaque, colours);
        word += (ptrdiff_t)2 * WASM4_ROW_BYTES;
    }
}

static bool glyph_is_visible(int64_t position)
{
    return position > -FONT_SIZE && position < WASM4_SCREEN_SIZE;
}

static unsigned code_at(bytes_t codes, size_t code_size, size_t at)
{
    return at + code_size > codes.size ? 0
           : code_size == 2            ? load_u16(codes.data + at)
                                       : codes.data[at];
}

static bool has_glyph(unsigned code)
{
    return code - FONT_FIRST_CODE < FONT_CODE_COUNT;
}

/* Then a glyph may paint over the codes that follow it. */
static bool reaches_framebuffer(const uint8_t *memory, const uint8_t *codes)
{
    uintptr_t end = (uintptr_t)codes + RUN_GLYPHS * sizeof(uint16_t);
    return end - (uintptr_t)(memory + WASM4_FRAMEBUFFER) <
           WASM4_FRAMEBUFFER_SIZE + RUN_GLYPHS * sizeof(uint16_t);
}

void wasm4_text(uint8_t *memory, const wasm4_font_t *font, bytes_t codes, size_t code_size,
                int32_t x, int32_t y)
{
    pen_t ink = pen_in_slot(memory, 0);
    pen_t paper = pen_in_slot(memory, 1);
    run_t run = {.x = x, .y = y};
    size_t at = 0;
    for (unsigned code; run.y < WASM4_SCREEN_SIZE && (code = code_at(codes, code_size, at));) {
        run.count = 1;
        if (has_glyph(code) && glyph_is_visible(run.x) && glyph_is_visible(run.y)) {
            memcpy(&run.glyphs[0], font->rows[code - FONT_FIRST_CODE], sizeof *run.glyphs);
            bool goes_on = !reaches_framebuffer(memory, codes.data + at);
#pragma GCC unroll 2
            for (unsigned i = 1; i < RUN_GLYPHS; i++) {
                unsigned next = code_at(codes, code_size, at + i * code_size);
                goes_on = goes_on && has_glyph(next);
                if (goes_on) {
                    memcpy(&run.glyphs[i], font->rows[next - FONT_FIRST_CODE], sizeof *run.glyphs);
                    run.count++;
                }
            }
            paint_run(memory, &run, ink, paper);
        }
        at += run.count * code_size;
        run.x = code == '\n' ? x : run.x + (int64_t)run.count * FONT_SIZE;
        run.y += code == '\n' ? FONT_SIZE : 0;
    }
}

/* Text, from glyphs that are already in the framebuffer's format. */
#include "consoles/wasm4/pixels.h"

/* The glyph must be at least partly on the screen. */
static inline void paint_glyph(uint8_t *memory, const uint16_t *glyph, int64_t x, int64_t y,
                               pen_t ink, pen_t paper)
{
    span_t columns = visible_span(x, FONT_SIZE);
    span_t rows = visible_span(y, FONT_SIZE);
    int64_t origin = x & ~3;
    uint32_t mask = (1u << 2 * (columns.end - origin)) - (1u << 2 * (columns.first - origin));
    uint8_t *word = screen_row(memory, rows.first) + (x >> 2);
    for (int64_t row = rows.first; row < rows.end; row++, word += WASM4_ROW_BYTES) {
        uint32_t is_ink = (uint32_t)glyph[row - y] << 2 * (x - origin);
        uint64_t opaque = select_bits(is_ink, ink.opaque, paper.opaque) & mask;
        uint64_t colours = select_bits(is_ink, ink.colour, paper.colour);
        store_u32(word, (uint32_t)select_bits(opaque, colours, load_u32(word)));
    }
}

static bool glyph_is_visible(int64_t position)
{
    return position > -FONT_SIZE && position < WASM4_SCREEN_SIZE;
}

void wasm4_text(uint8_t *memory, const wasm4_font_t *font, bytes_t codes, size_t code_size,
                int32_t x, int32_t y)
{
    pen_t ink = pen_in_slot(memory, 0);
    pen_t paper = pen_in_slot(memory, 1);
    int64_t left = x;
    int64_t top = y;
    for (size_t at = 0; at + code_size <= codes.size && top < WASM4_SCREEN_SIZE; at += code_size) {
        unsigned code = code_size == 2 ? load_u16(codes.data + at) : codes.data[at];
        if (!code) {
            return;
        }
        if (code == '\n') {
            left = x;
            top += FONT_SIZE;
            continue;
        }
        unsigned glyph = code - FONT_FIRST_CODE;
        if (glyph < FONT_CODE_COUNT && glyph_is_visible(left) && glyph_is_visible(top)) {
            paint_glyph(memory, font->rows[glyph], left, top, ink, paper);
        }
        left += FONT_SIZE;
    }
}

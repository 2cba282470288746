#include "media/font.h"

#include <limits.h>

#include "base/text.h"

font_glyph_t font_sheet_glyph(const font_sheet_row_t *sheet, size_t index)
{
    font_glyph_t glyph = {0};
    for (size_t row = 0; row < FONT_SIZE; row++) {
        const char *pixels = sheet[index / 8 * FONT_SIZE + row] + index % 8 * (FONT_SIZE + 1);
        for (size_t column = 0; column < FONT_SIZE; column++) {
            glyph.rows[row] = (uint8_t)(glyph.rows[row] << 1 | (pixels[column] == '#'));
        }
    }
    return glyph;
}

font_glyph_t font_glyph(uint32_t character)
{
    bool is_known = character - FONT_FIRST_CODE < FONT_CODE_COUNT;
    return font_sheet_glyph(font_sheet, (is_known ? character : '?') - FONT_FIRST_CODE);
}

void font_draw_glyph(canvas_t *canvas, font_glyph_t glyph, int x, int y, int scale, uint32_t colour)
{
    int64_t top = y;
    for (int row = 0; row < FONT_SIZE && top < canvas->height; row++, top += scale) {
        int64_t left = x;
        for (int bit = 0x80; bit && left < canvas->width; bit >>= 1, left += scale) {
            if (glyph.rows[row] & bit) {
                canvas_fill(canvas, (int)left, (int)top, scale, scale, colour);
            }
        }
    }
}

void font_draw(canvas_t *canvas, bytes_t text, int x, int y, int scale, uint32_t colour)
{
    for (int64_t left = x; text.size && left < canvas->width; left += (int64_t)FONT_SIZE * scale) {
        font_draw_glyph(canvas, font_glyph(text_take_character(&text)), (int)left, y, scale,
                        colour);
    }
}

int font_text_width(bytes_t text, int scale)
{
    int64_t width = 0;
    while (text.size && width < INT_MAX) {
        text_take_character(&text);
        width += (int64_t)FONT_SIZE * scale;
    }
    return width < INT_MAX ? (int)width : INT_MAX;
}

/* The built-in 8 x 8 font: ASCII, Latin-1 and six key caps. */
#pragma once

#include "base/bytes.h"
#include "media/canvas.h"

enum { FONT_SIZE = 8, FONT_FIRST_CODE = 32, FONT_CODE_COUNT = 224 };

/* The key caps, as UTF-8 for font_draw. */
#define FONT_KEY_X "\xc2\x80"
#define FONT_KEY_Z "\xc2\x81"
#define FONT_KEY_LEFT "\xc2\x84"
#define FONT_KEY_RIGHT "\xc2\x85"
#define FONT_KEY_UP "\xc2\x86"
#define FONT_KEY_DOWN "\xc2\x87"

/* A byte a row from the top. Bit 7 is leftmost, and a 1 is ink. */
typedef struct {
    uint8_t rows[FONT_SIZE];
} font_glyph_t;

/* Glyphs as source text that a person can edit: blocks of eight glyphs side by side with a space
 * between them, a string to each row of pixels, # for ink. N glyphs thus take N strings. */
typedef char font_sheet_row_t[8 * (FONT_SIZE + 1)];

font_glyph_t font_sheet_glyph(const font_sheet_row_t *sheet, size_t index);

/* From FONT_FIRST_CODE on. */
extern const font_sheet_row_t font_sheet[FONT_CODE_COUNT];

/* A question mark for a character that the font lacks. */
font_glyph_t font_glyph(uint32_t character);

/* These paint only ink, each pixel `scale` wide, and clip to the canvas. (x, y) is the top left. */
void font_draw_glyph(canvas_t *canvas, font_glyph_t glyph, int x, int y, int scale,
                     uint32_t colour);
/* One line of UTF-8. */
void font_draw(canvas_t *canvas, bytes_t text, int x, int y, int scale, uint32_t colour);

/* In pixels, at most INT_MAX. */
int font_text_width(bytes_t text, int scale);

/* The fonts that --font takes. A raw font has eight bytes a glyph for codes 32 to 255, a byte a row
 * with bit 7 leftmost, and a 0 bit for ink. */
#pragma once

#include "consoles/wasm4/draw.h"

enum { WASM4_RAW_FONT_SIZE = FONT_CODE_COUNT * FONT_SIZE };

/* Appends the raw font that a raw file or a PNG sheet holds. */
MUST_USE bool wasm4_font_load(bytes_t file, buffer_t *raw, problem_t *problem);

/* With no raw font, this gives the built-in one. */
void wasm4_font_prepare(wasm4_font_t *font, bytes_t raw);

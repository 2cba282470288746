/* WASM-4's drawing calls. Each takes the whole page of memory, reads DRAW_COLORS from it, and
 * paints its framebuffer. Any coordinates are allowed; the time is bounded by the screen. */
#pragma once

#include "consoles/wasm4/memory_map.h"
#include "media/font.h"

void wasm4_hline(uint8_t *memory, int32_t x, int32_t y, int32_t length);
void wasm4_vline(uint8_t *memory, int32_t x, int32_t y, int32_t length);
void wasm4_rect(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height);
void wasm4_line(uint8_t *memory, int32_t x1, int32_t y1, int32_t x2, int32_t y2);
void wasm4_oval(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height);

typedef struct {
    uint32_t address; /* bytes past the end of memory read as 0 */
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
    int32_t source_x;
    int32_t source_y;
    int32_t stride;
    uint32_t flags;
} wasm4_blit_t;

void wasm4_blit(uint8_t *memory, const wasm4_blit_t *blit);

/* Each row of each glyph as eight framebuffer pixels: 3 for ink, 0 for background. */
typedef struct {
    uint16_t rows[FONT_CODE_COUNT][FONT_SIZE];
} wasm4_font_t;

/* `codes` has one or two bytes a code, and may lie in the framebuffer. */
void wasm4_text(uint8_t *memory, const wasm4_font_t *font, bytes_t codes, size_t code_size,
                int32_t x, int32_t y);

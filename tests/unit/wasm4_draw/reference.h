/* WASM-4's drawing in its plainest form, a pixel at a time, for the tuned calls to be compared
 * with. */
#pragma once

#include "consoles/wasm4/draw.h"

unsigned reference_pixel(const uint8_t *memory, int x, int y);

void reference_hline(uint8_t *memory, int32_t x, int32_t y, int32_t length);
void reference_vline(uint8_t *memory, int32_t x, int32_t y, int32_t length);
void reference_rect(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height);
void reference_line(uint8_t *memory, int32_t x1, int32_t y1, int32_t x2, int32_t y2);
/* This one takes the whole walk, however large the oval. */
void reference_oval(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height);
void reference_blit(uint8_t *memory, const wasm4_blit_t *blit);
void reference_text(uint8_t *memory, const uint8_t *raw_font, bytes_t codes, size_t code_size,
                    int32_t x, int32_t y);

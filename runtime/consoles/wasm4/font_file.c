#include "consoles/wasm4/font_file.h"

#include <stdlib.h>

#include "media/png_file.h"

enum { ASCII_GLYPHS = 96, ALL_CODES = 256, LARGEST_SHEET_SIDE = ALL_CODES * FONT_SIZE };

/* How unlike two 0xAARRGGBB pixels look. The colour of a transparent pixel does not count. */
static int contrast(uint32_t left, uint32_t right)
{
    int left_opacity = (int)(left >> 24);
    int right_opacity = (int)(right >> 24);
    int sum = 3 * 255 * abs(left_opacity - right_opacity);
    for (int shift = 0; shift < 24; shift += 8) {
        sum += abs((int)(left >> shift & 255) - (int)(right >> shift & 255)) *
               (left_opacity < right_opacity ? left_opacity : right_opacity);
    }
    return sum;
}

static const uint32_t *sheet_cell(const canvas_t *sheet, size_t cell)
{
    size_t columns = sheet->width / FONT_SIZE;
    return sheet->pixels + (cell / columns * sheet->width + cell % columns) * FONT_SIZE;
}

static font_glyph_t read_glyph(const canvas_t *sheet, size_t cell, uint32_t paper, int threshold)
{
    font_glyph_t glyph = {0};
    const uint32_t *pixels = sheet_cell(sheet, cell);
    for (size_t row = 0; row < FONT_SIZE; row++, pixels += sheet->width) {
        for (size_t column = 0; column < FONT_SIZE; column++) {
            bool is_ink = contrast(pixels[column], paper) > threshold;
            glyph.rows[row] = (uint8_t)(glyph.rows[row] << 1 | is_ink);
        }
    }
    return glyph;
}

/* The background is the colour of the space, and ink is what is nearer to the opposite extreme. */
static bool read_sheet(const canvas_t *sheet, buffer_t *raw, problem_t *problem)
{
    size_t cells = (size_t)(sheet->width / FONT_SIZE) * (sheet->height / FONT_SIZE);
    if (sheet->width % FONT_SIZE || sheet->height % FONT_SIZE ||
        (cells != ASCII_GLYPHS && cells != FONT_CODE_COUNT && cells != ALL_CODES)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "the font sheet is %ux%u; it must be a grid of 8x8 glyphs with no gaps: 224 "
                    "for codes 32 to 255 (such as 128x112), 256 from code 0, or 96 for ASCII alone",
                    sheet->width, sheet->height);
    }
    size_t space = cells == ALL_CODES ? FONT_FIRST_CODE : 0;
    uint32_t paper = *sheet_cell(sheet, space);
    int strongest = 0;
    for (size_t i = 0; i < (size_t)sheet->width * sheet->height; i++) {
        int strength = contrast(sheet->pixels[i], paper);
        strongest = strength > strongest ? strength : strongest;
    }
    if (!strongest) {
        return FAIL(problem, STATUS_BAD_INPUT, "the font sheet is all one colour");
    }
    for (size_t i = 0; i < FONT_CODE_COUNT; i++) {
        font_glyph_t glyph = space + i < cells ? read_glyph(sheet, space + i, paper, strongest / 2)
                                               : font_sheet_glyph(font_sheet, i);
        for (size_t row = 0; row < FONT_SIZE; row++) {
            buffer_add_byte(raw, (uint8_t)~glyph.rows[row]);
        }
    }
    return true;
}

bool wasm4_font_load(bytes_t file, buffer_t *raw, problem_t *problem)
{
    if (file.size >= 4 && !memcmp(file.data, "\x89PNG", 4)) {
        canvas_t sheet = {0};
        bool ok = png_file_decode(file, LARGEST_SHEET_SIDE, &sheet, problem) &&
                  read_sheet(&sheet, raw, problem);
        canvas_free(&sheet);
        return ok;
    }
    if (file.size != WASM4_RAW_FONT_SIZE) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "a font is a PNG sheet or %d raw bytes (8 for each of codes 32 to 255), and "
                    "this file has %zu",
                    WASM4_RAW_FONT_SIZE, file.size);
    }
    buffer_add_bytes(raw, file);
    return true;
}

void wasm4_font_prepare(wasm4_font_t *font, bytes_t raw)
{
    for (size_t i = 0; i < FONT_CODE_COUNT; i++) {
        font_glyph_t built_in = raw.size ? (font_glyph_t){0} : font_sheet_glyph(font_sheet, i);
        for (size_t row = 0; row < FONT_SIZE; row++) {
            unsigned ink = raw.size ? raw.data[i * FONT_SIZE + row] ^ 255u : built_in.rows[row];
            unsigned pixels = 0;
            for (unsigned bit = 0; bit < FONT_SIZE; bit++) {
                pixels = pixels << 2 | (ink >> bit & 1) * 3;
            }
            font->rows[i][row] = (uint16_t)pixels;
        }
    }
}

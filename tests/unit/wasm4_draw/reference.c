#include "reference.h"

#include <stdlib.h>

enum { SIZE = WASM4_SCREEN_SIZE };

typedef __int128 wide_t;

/* Slots count from 1, as WASM-4's own documents do. */
static unsigned nibble(const uint8_t *memory, unsigned slot)
{
    return (unsigned)load_u16(memory + WASM4_DRAW_COLORS) >> 4 * (slot - 1) & 15u;
}

unsigned reference_pixel(const uint8_t *memory, int x, int y)
{
    unsigned four_pixels = memory[WASM4_FRAMEBUFFER + 40 * y + x / 4];
    return four_pixels >> 2 * (x % 4) & 3u;
}

static void paint(uint8_t *memory, int64_t x, int64_t y, unsigned colour)
{
    if (colour && x >= 0 && x < SIZE && y >= 0 && y < SIZE) {
        uint8_t *byte = &memory[WASM4_FRAMEBUFFER + 40 * y + x / 4];
        int64_t shift = 2 * (x % 4);
        *byte = (uint8_t)((*byte & ~(3u << shift)) | (colour - 1) % 4 << shift);
    }
}

/* Loops over a run skip what cannot be on the screen, or large ones would never end. */
static int64_t first_visible(int64_t start)
{
    return start < 0 ? -start : 0;
}

static void paint_area(uint8_t *memory, int64_t x, int64_t y, int64_t width, int64_t height,
                       unsigned colour)
{
    for (int64_t j = first_visible(y); j < height && y + j < SIZE; j++) {
        for (int64_t i = first_visible(x); i < width && x + i < SIZE; i++) {
            paint(memory, x + i, y + j, colour);
        }
    }
}

void reference_hline(uint8_t *memory, int32_t x, int32_t y, int32_t length)
{
    paint_area(memory, x, y, length, 1, nibble(memory, 1));
}

void reference_vline(uint8_t *memory, int32_t x, int32_t y, int32_t length)
{
    paint_area(memory, x, y, 1, length, nibble(memory, 1));
}

void reference_rect(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height)
{
    paint_area(memory, x, y, width, height, nibble(memory, 1));
    paint_area(memory, x, y, 1, height, nibble(memory, 2));
    paint_area(memory, (int64_t)x + width - 1, y, 1, height, nibble(memory, 2));
    paint_area(memory, x, y, width, 1, nibble(memory, 2));
    paint_area(memory, x, (int64_t)y + height - 1, width, 1, nibble(memory, 2));
}

void reference_line(uint8_t *memory, int32_t x1, int32_t y1, int32_t x2, int32_t y2)
{
    if (y1 > y2) {
        reference_line(memory, x2, y2, x1, y1);
        return;
    }
    int64_t width = llabs((int64_t)x2 - x1);
    int64_t height = (int64_t)y2 - y1;
    int64_t sign = x2 < x1 ? -1 : 1;
    int64_t major = width > height ? width : height;
    int64_t minor = width > height ? height : width;
    for (int64_t place = 0; place < SIZE; place++) {
        int64_t t = width > height ? (place - x1) * sign : place - y1;
        if (t < 0 || t > major) {
            continue;
        }
        int64_t k = major ? (int64_t)(((wide_t)t * minor + (major - 1) / 2) / major) : 0;
        paint(memory, x1 + sign * (width > height ? t : k), y1 + (width > height ? k : t),
              nibble(memory, 1));
    }
}

static void paint_oval_row(uint8_t *memory, int64_t left, int64_t right, int64_t y, unsigned fill)
{
    unsigned outline = nibble(memory, 2) ? nibble(memory, 2) : 4;
    paint(memory, left, y, outline);
    paint(memory, right, y, outline);
    paint_area(memory, left + 1, y, right - left - 1, 1, fill);
}

void reference_oval(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height)
{
    if (nibble(memory, 2) == 15) {
        return;
    }
    wide_t a2 = ((wide_t)width - 1) * ((wide_t)width - 1);
    wide_t b2 = ((wide_t)height - 1) * ((wide_t)height - 1);
    int64_t parity = ((int64_t)height - 1) % 2;
    int64_t left = x;
    int64_t right = (int64_t)x + width - 1;
    int64_t bottom = (int64_t)y + (height >> 1);
    int64_t top = bottom - parity;
    do {
        paint_oval_row(memory, left, right, top, nibble(memory, 1));
        paint_oval_row(memory, left, right, bottom, nibble(memory, 1));
        wide_t u = right - left;
        wide_t v = bottom - top;
        wide_t error =
            b2 * (u - 2) * (u - 2) + a2 * (v + 2) * (v + 2) - a2 * b2 - (parity == -1 ? 2 * a2 : 0);
        if (error <= 2 * a2 * (v + 1)) {
            top--;
            bottom++;
        }
        if (error >= 2 * b2 * (1 - u) || error > 2 * a2 * (bottom - top + 1)) {
            left++;
            right--;
        }
    } while (left <= right);
    for (; bottom - top < height; top--, bottom++) {
        paint_oval_row(memory, left - 1, right + 1, top, 0);
        paint_oval_row(memory, left - 1, right + 1, bottom, 0);
    }
}

static unsigned sprite_pixel(const uint8_t *memory, const wasm4_blit_t *blit, int64_t column,
                             int64_t row)
{
    uint32_t n =
        (uint32_t)((wide_t)(blit->source_y + row) * blit->stride + blit->source_x + column);
    bool is_deep = blit->flags & WASM4_BLIT_2BPP;
    uint64_t address = (uint64_t)blit->address + n / (is_deep ? 4 : 8);
    unsigned byte = address < WASM4_MEMORY_SIZE ? memory[address] : 0;
    return is_deep ? byte >> (6 - 2 * (n % 4)) & 3 : byte >> (7 - n % 8) & 1;
}

void reference_blit(uint8_t *memory, const wasm4_blit_t *blit)
{
    bool rotates = blit->flags & WASM4_BLIT_ROTATE;
    bool flips_x = blit->flags & WASM4_BLIT_FLIP_X;
    int64_t i_start = rotates ? blit->y : blit->x;
    int64_t j_start = rotates ? blit->x : blit->y;
    for (int64_t j = first_visible(j_start); j < blit->height && j_start + j < SIZE; j++) {
        for (int64_t i = first_visible(i_start); i < blit->width && i_start + i < SIZE; i++) {
            unsigned value =
                sprite_pixel(memory, blit, flips_x != rotates ? blit->width - 1 - i : i,
                             blit->flags & WASM4_BLIT_FLIP_Y ? blit->height - 1 - j : j);
            paint(memory, blit->x + (rotates ? j : i), blit->y + (rotates ? i : j),
                  nibble(memory, value + 1));
        }
    }
}

void reference_text(uint8_t *memory, const uint8_t *raw_font, bytes_t codes, size_t code_size,
                    int32_t x, int32_t y)
{
    int64_t left = x;
    int64_t top = y;
    for (size_t i = 0; i < codes.size / code_size; i++) {
        unsigned code = code_size == 1 ? codes.data[i] : load_u16(codes.data + 2 * i);
        if (code == 0) {
            break;
        }
        for (unsigned pixel = 0; code >= 32 && code <= 255 && pixel < 64; pixel++) {
            unsigned bit = raw_font[8 * (code - 32) + pixel / 8] >> (7 - pixel % 8) & 1;
            paint(memory, left + pixel % 8, top + pixel / 8, nibble(memory, bit + 1));
        }
        left = code == 10 ? x : left + 8;
        top += code == 10 ? 8 : 0;
    }
}

/* Lines and rectangles. */
#include <stdlib.h>

#include "consoles/wasm4/pixels.h"

static void paint_row(uint8_t *memory, int64_t x, int64_t y, int64_t length, uint64_t colour)
{
    paint_box(memory, x, y, length, 1, colour);
}

static void paint_column(uint8_t *memory, int64_t x, int64_t y, int64_t length, uint64_t colour)
{
    paint_box(memory, x, y, 1, length, colour);
}

void wasm4_hline(uint8_t *memory, int32_t x, int32_t y, int32_t length)
{
    pen_t pen = pen_in_slot(memory, 0);
    if (pen.opaque) {
        paint_row(memory, x, y, length, pen.colour);
    }
}

void wasm4_vline(uint8_t *memory, int32_t x, int32_t y, int32_t length)
{
    pen_t pen = pen_in_slot(memory, 0);
    if (pen.opaque) {
        paint_column(memory, x, y, length, pen.colour);
    }
}

/* The four edges are independent: two of them appear even if the other size is not positive. */
__attribute__((noinline)) static void paint_edges(uint8_t *memory, int64_t x, int64_t y,
                                                  int64_t width, int64_t height, uint64_t colour)
{
    paint_column(memory, x, y, height, colour);
    paint_column(memory, x + width - 1, y, height, colour);
    paint_row(memory, x, y, width, colour);
    paint_row(memory, x, y + height - 1, width, colour);
}

/* For a rectangle with an inside. Each word is painted once, with both colours. */
__attribute__((noinline)) static void paint_frame(uint8_t *memory, int64_t x, int64_t y,
                                                  int64_t width, int64_t height, pen_t fill,
                                                  uint64_t outline)
{
    span_t columns = visible_span(x, width);
    span_t inner_rows = visible_span(y + 1, height - 2);
    for (int64_t origin = columns.first & -PIXELS_PER_WORD; origin < columns.end;
         origin += PIXELS_PER_WORD) {
        uint64_t whole = span_mask(columns, origin);
        uint64_t inner = span_mask((span_t){x + 1, x + width - 1}, origin);
        uint64_t mask = whole & (fill.opaque | ~inner);
        if (is_on_screen(y)) {
            paint_word(screen_row(memory, y) + origin / 4, whole, outline);
        }
        if (mask && !span_is_empty(inner_rows)) {
            paint_words_down(screen_row(memory, inner_rows.first) + origin / 4,
                             inner_rows.end - inner_rows.first, mask,
                             select_bits(inner, fill.colour, outline));
        }
        if (is_on_screen(y + height - 1)) {
            paint_word(screen_row(memory, y + height - 1) + origin / 4, whole, outline);
        }
    }
}

void wasm4_rect(uint8_t *memory, int32_t x, int32_t y, int32_t width, int32_t height)
{
    pen_t fill = pen_in_slot(memory, 0);
    pen_t outline = pen_in_slot(memory, 1);
    bool looks_solid = width <= 2 || height <= 2 || (fill.opaque && fill.colour == outline.colour);
    if (outline.opaque && (width <= 0 || height <= 0)) {
        paint_edges(memory, x, y, width, height, outline.colour);
    } else if (outline.opaque && !looks_solid) {
        paint_frame(memory, x, y, width, height, fill, outline.colour);
    } else if (outline.opaque || fill.opaque) {
        paint_box(memory, x, y, width, height, outline.opaque ? outline.colour : fill.colour);
    }
}

/* A line's course along x or y. */
typedef struct {
    int64_t start;
    int64_t direction;
    uint64_t distance;
} axis_t;

/* Bresenham's walk, over only the steps that are on the screen along the major axis. */
ALWAYS_INLINE void walk_line(uint8_t *memory, axis_t major, axis_t minor, bool is_steep,
                             uint64_t colour)
{
    int64_t entry = major.direction > 0 ? -major.start : major.start - (WASM4_SCREEN_SIZE - 1);
    int64_t first = greatest(entry, 0);
    int64_t last = least(entry + WASM4_SCREEN_SIZE - 1, (int64_t)major.distance);
    uint64_t error = (major.distance - 1) / 2;
    int64_t across = minor.start;
    if (first > 0 && first <= last) {
        error += (uint64_t)first * minor.distance;
        across += minor.direction * (int64_t)(error / major.distance);
        error %= major.distance;
    }
    int64_t along = major.start + major.direction * first;
    for (int64_t step = first; step <= last; step++, along += major.direction) {
        if (is_on_screen(across)) {
            paint_pixel(memory, is_steep ? across : along, is_steep ? along : across, colour);
        }
        error += minor.distance;
        if (error >= major.distance) {
            error -= major.distance;
            across += minor.direction;
        }
    }
}

__attribute__((noinline)) static void paint_line(uint8_t *memory, int32_t x1, int32_t y1,
                                                 int32_t x2, int32_t y2, uint64_t colour)
{
    int64_t width = llabs((int64_t)x2 - x1);
    int64_t height = llabs((int64_t)y2 - y1);
    if (!width || !height) {
        paint_box(memory, least(x1, x2), least(y1, y2), width + 1, height + 1, colour);
        return;
    }
    /* Ties round toward the upper end, so the walk starts there. */
    axis_t x = {y1 < y2 ? x1 : x2, (x1 < x2) == (y1 < y2) ? 1 : -1, (uint64_t)width};
    axis_t y = {least(y1, y2), 1, (uint64_t)height};
    if (width > height) {
        walk_line(memory, x, y, false, colour);
    } else {
        walk_line(memory, y, x, true, colour);
    }
}

/* WASM-4 has no call for one pixel, so carts draw thousands of one-pixel lines a frame. */
void wasm4_line(uint8_t *memory, int32_t x1, int32_t y1, int32_t x2, int32_t y2)
{
    pen_t pen = pen_in_slot(memory, 0);
    if (!pen.opaque) {
        return;
    }
    if (x1 != x2 || y1 != y2) {
        paint_line(memory, x1, y1, x2, y2, pen.colour);
    } else if (is_on_screen(x1) && is_on_screen(y1)) {
        paint_pixel(memory, x1, y1, pen.colour);
    }
}

#include "media/canvas.h"

#include <string.h>

#include "base/alloc.h"

void canvas_resize(canvas_t *canvas, uint32_t width, uint32_t height)
{
    if (!canvas->pixels || canvas->width != width || canvas->height != height) {
        free(canvas->pixels);
        canvas->pixels = alloc_zeroed((size_t)width * height, sizeof(uint32_t));
        canvas->width = width;
        canvas->height = height;
    }
}

void canvas_copy(canvas_t *to, const canvas_t *from)
{
    canvas_resize(to, from->width, from->height);
    memcpy(to->pixels, from->pixels, (size_t)from->width * from->height * sizeof(uint32_t));
}

static size_t clamp(int64_t position, uint32_t limit)
{
    return position < 0 ? 0 : position > limit ? limit : (size_t)position;
}

/* In blocks, since compilers leave a plain loop as it is at -O2. The last may overlap. */
static void fill_row(uint32_t *pixels, size_t count, uint32_t colour)
{
    const uint32_t block[] = {colour, colour, colour, colour};
    if (count < COUNT_OF(block)) {
        for (size_t i = 0; i < count; i++) {
            pixels[i] = colour;
        }
        return;
    }
    size_t last = count - COUNT_OF(block);
    for (size_t i = 0; i < last; i += COUNT_OF(block)) {
        memcpy(pixels + i, block, sizeof block);
    }
    memcpy(pixels + last, block, sizeof block);
}

void canvas_fill(canvas_t *canvas, int x, int y, int width, int height, uint32_t colour)
{
    size_t left = clamp(x, canvas->width);
    size_t right = clamp((int64_t)x + width, canvas->width);
    size_t bottom = clamp((int64_t)y + height, canvas->height);
    uint32_t *pixels = canvas->pixels;
    size_t stride = canvas->width;
    for (size_t row = clamp(y, canvas->height); row < bottom && left < right; row++) {
        fill_row(pixels + row * stride + left, right - left, colour);
    }
}

void canvas_free(canvas_t *canvas)
{
    free(canvas->pixels);
    *canvas = (canvas_t){0};
}

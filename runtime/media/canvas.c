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

void canvas_fill(canvas_t *canvas, int x, int y, int width, int height, uint32_t colour)
{
    size_t left = clamp(x, canvas->width);
    size_t right = clamp((int64_t)x + width, canvas->width);
    size_t bottom = clamp((int64_t)y + height, canvas->height);
    for (size_t row = clamp(y, canvas->height); row < bottom; row++) {
        uint32_t *pixels = canvas->pixels + row * canvas->width;
        for (size_t column = left; column < right; column++) {
            pixels[column] = colour;
        }
    }
}

void canvas_free(canvas_t *canvas)
{
    free(canvas->pixels);
    *canvas = (canvas_t){0};
}

#include "consoles/vectron/raster.h"

#include <string.h>

#include "machine/guest.h"

/* Fixed-size inner loops are the ones that compilers vectorise at -O2. */
enum { BLOCK_PIXELS = 16, BLOCK_BYTES = BLOCK_PIXELS * 4 };

static size_t pixel_count(const canvas_t *canvas)
{
    return (size_t)canvas->width * canvas->height;
}

void vectron_raster_fill(canvas_t *canvas, uint32_t pixel)
{
    for (uint32_t x = 0; x < canvas->width; x++) {
        canvas->pixels[x] = pixel;
    }
    for (size_t row = canvas->width; row < pixel_count(canvas); row += canvas->width) {
        memcpy(canvas->pixels + row, canvas->pixels, canvas->width * sizeof pixel);
    }
}

static void draw_clear(canvas_t *canvas, uint32_t colour)
{
    uint32_t target[BLOCK_PIXELS];
    for (size_t i = 0; i < BLOCK_PIXELS; i++) {
        target[i] = colour_pixel(colour);
    }
    size_t count = pixel_count(canvas);
    size_t done = 0;
    for (; done + BLOCK_PIXELS <= count; done += BLOCK_PIXELS) {
        uint8_t *levels = (uint8_t *)(canvas->pixels + done);
        for (size_t i = 0; i < BLOCK_BYTES; i++) {
            levels[i] =
                level_after_clear(levels[i], ((uint8_t *)target)[i], (uint8_t)colour_alpha(colour));
        }
    }
    for (; done < count; done++) {
        canvas->pixels[done] = pixel_after_clear(canvas->pixels[done], colour);
    }
}

static bool draw_line(canvas_t *canvas, line_t line, uint32_t colour, repeats_t *repeats)
{
    stroke_t stroke;
    bool is_drawn = vectron_stroke_of(&stroke, line, colour, canvas->width) &&
                    (!repeats || vectron_repeats_admit(repeats, canvas, &stroke, colour));
    if (is_drawn) {
        vectron_stroke_draw(canvas, &stroke);
    }
    return is_drawn;
}

static size_t draw_wrapped_line(canvas_t *canvas, const operation_t *operation, repeats_t *repeats)
{
    line_t copies[VECTRON_MOST_COPIES];
    size_t count = vectron_line_wrap(&operation->line, operation->kind, copies);
    size_t drawn = 0;
    for (size_t i = 0; i < count; i++) {
        drawn += draw_line(canvas, copies[i], operation->colour, repeats);
    }
    return drawn;
}

size_t vectron_raster_draw(canvas_t *canvas, const operation_t *operations, size_t count,
                           repeats_t *repeats)
{
    size_t drawn = 0;
    /* A flood of lines is drawn within a host call, and all that frame is dropped if it traps. */
    for (size_t i = 0; i < count && !guest_is_interrupted(); i++) {
        const operation_t *operation = &operations[i];
        if (!colour_alpha(operation->colour)) {
            continue;
        }
        if (operation->kind == OPERATION_CLEAR) {
            draw_clear(canvas, operation->colour);
            if (repeats) {
                vectron_repeats_note_change(repeats, operation->colour);
            }
        } else if (operation->kind == WRAP_NONE) {
            drawn += draw_line(canvas, operation->line, operation->colour, repeats);
        } else {
            drawn += draw_wrapped_line(canvas, operation, repeats);
        }
    }
    return drawn;
}

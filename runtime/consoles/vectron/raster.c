#include "consoles/vectron/raster.h"

#include <math.h>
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

/* A line with round ends, in pixels. Whole coordinates are the centres of pixels. */
typedef struct {
    float x, y;   /* its middle */
    float dx, dy; /* a unit vector along it */
    float half_length;
    float reach;   /* the distance from it at which coverage ends */
    float opacity; /* out of 256 */
    uint32_t pixel;
} stroke_t;

static inline float smaller(float a, float b)
{
    return a < b ? a : b;
}

static inline float larger(float a, float b)
{
    return a > b ? a : b;
}

/* Four pixels of a row at once, which is all that most rows of most lines need. */
enum { LANES = 4 };
typedef float reals_t __attribute__((vector_size(16)));
typedef int32_t wholes_t __attribute__((vector_size(16)));
typedef uint16_t levels_t __attribute__((vector_size(16))); /* two channels of each pixel */

static inline reals_t not_negative(reals_t values)
{
    return (reals_t)((wholes_t)values & (values > 0));
}

/* Out of 256, for each pixel from (x, y) on, measured from the stroke's middle. */
static inline wholes_t weights_at(const stroke_t *stroke, float x, float y)
{
    reals_t xs = x + (reals_t){0, 1, 2, 3};
    reals_t along = xs * stroke->dx + y * stroke->dy;
    reals_t across = xs * stroke->dy - y * stroke->dx;
    reals_t beyond = not_negative((reals_t)((wholes_t)along & INT32_MAX) - stroke->half_length);
    reals_t distance = beyond * beyond + across * across;
    for (int lane = 0; lane < LANES; lane++) {
        distance[lane] = sqrtf(distance[lane]);
    }
    reals_t coverage = not_negative(1 - not_negative(distance - (stroke->reach - 1)));
    return __builtin_convertvector(coverage * stroke->opacity, wholes_t);
}

static inline void blend(uint32_t *pixels, uint32_t pixel, wholes_t weights)
{
    levels_t under;
    memcpy(&under, pixels, sizeof under);
    levels_t over = (levels_t)((wholes_t){0} + (int32_t)pixel);
    levels_t weight = (levels_t)(weights | weights << 16);
    levels_t blue_red = (under & 255) * (256 - weight) + (over & 255) * weight + 128;
    levels_t green = (under >> 8) * (256 - weight) + (over >> 8) * weight + 128;
    levels_t result = blue_red >> 8 | (green & 0xFF00);
    memcpy(pixels, &result, sizeof result);
}

/* It may run past the stroke, where it changes nothing. */
static inline void draw_span(canvas_t *canvas, int row, int first, int length,
                             const stroke_t *stroke)
{
    uint32_t *pixels = canvas->pixels + (size_t)row * canvas->width;
    int last_block = (int)canvas->width - LANES;
    float y = (float)row - stroke->y;
    for (int column = first; column < first + length; column += LANES) {
        if (column > last_block) {
            wholes_t is_new = last_block + (wholes_t){0, 1, 2, 3} >= column;
            blend(pixels + last_block, stroke->pixel,
                  weights_at(stroke, (float)last_block - stroke->x, y) & is_new);
            return;
        }
        blend(pixels + column, stroke->pixel, weights_at(stroke, (float)column - stroke->x, y));
    }
}

/* The first whole number above `low` and not below 0. */
static inline int first_above(float low)
{
    return (int)(larger(low, -1) + 1);
}

/* Every row's span has the same length, so that the processor can predict the loops. */
static void draw_stroke(canvas_t *canvas, stroke_t stroke)
{
    float half_width = fabsf(stroke.dx) * stroke.half_length + stroke.reach;
    float half_height = fabsf(stroke.dy) * stroke.half_length + stroke.reach;
    bool is_flat = fabsf(stroke.dy) * half_width < stroke.reach;
    float slope = is_flat ? 0 : stroke.dx / stroke.dy;
    float half_span = is_flat ? half_width : stroke.reach / fabsf(stroke.dy);
    int length = (int)(2 * half_span) + 1;
    int end = first_above(smaller(stroke.y + half_height, (float)canvas->height - 1));
    for (int row = first_above(stroke.y - half_height); row < end; row++) {
        float middle = stroke.x + ((float)row - stroke.y) * slope;
        draw_span(canvas, row, first_above(middle - half_span), length, &stroke);
    }
}

static void draw_line(canvas_t *canvas, line_t line, uint32_t colour)
{
    double size = canvas->width;
    double reach = (size < VECTRON_LINES_ACROSS ? 1 : size / VECTRON_LINES_ACROSS) / 2 + 0.5;
    double margin = reach / size;
    if (!vectron_line_clip(&line, AXIS_X, -margin, 1 + margin) ||
        !vectron_line_clip(&line, AXIS_Y, -margin, 1 + margin)) {
        return;
    }
    float dx = (float)((line.to[AXIS_X] - line.from[AXIS_X]) * size);
    float dy = (float)((line.to[AXIS_Y] - line.from[AXIS_Y]) * size);
    float length = sqrtf(dx * dx + dy * dy);
    bool is_dot = length < 0.001f;
    draw_stroke(canvas, (stroke_t){
                            .x = (float)((line.from[AXIS_X] + line.to[AXIS_X]) / 2 * size - 0.5),
                            .y = (float)((line.from[AXIS_Y] + line.to[AXIS_Y]) / 2 * size - 0.5),
                            .dx = is_dot ? 1 : dx / length,
                            .dy = is_dot ? 0 : dy / length,
                            .half_length = length / 2,
                            .reach = (float)reach,
                            .opacity = (float)colour_alpha(colour) * 256 / OPAQUE + 0.5f,
                            .pixel = colour_pixel(colour),
                        });
}

static void draw_wrapped_line(canvas_t *canvas, const operation_t *operation)
{
    line_t copies[VECTRON_MOST_COPIES];
    size_t count = vectron_line_wrap(&operation->line, operation->kind, copies);
    for (size_t i = 0; i < count; i++) {
        draw_line(canvas, copies[i], operation->colour);
    }
}

void vectron_raster_draw(canvas_t *canvas, const operation_t *operations, size_t count)
{
    /* A flood of lines is drawn within a host call, and all that frame is dropped if it traps. */
    for (size_t i = 0; i < count && !guest_is_interrupted(); i++) {
        const operation_t *operation = &operations[i];
        if (!colour_alpha(operation->colour)) {
            continue;
        }
        if (operation->kind == OPERATION_CLEAR) {
            draw_clear(canvas, operation->colour);
        } else if (operation->kind == WRAP_NONE) {
            draw_line(canvas, operation->line, operation->colour);
        } else {
            draw_wrapped_line(canvas, operation);
        }
    }
}

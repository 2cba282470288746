#include "consoles/vectron/raster.h"

#include <math.h>
#include <string.h>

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

/* Red and blue share one multiplication. `weight` is out of 256. */
static inline uint32_t blend(uint32_t under, uint32_t over, uint32_t weight)
{
    uint32_t red_blue = (under & 0xFF00FF) * (256 - weight) + (over & 0xFF00FF) * weight + 0x800080;
    uint32_t green = (under & 0xFF00) * (256 - weight) + (over & 0xFF00) * weight + 0x8000;
    return ((red_blue & 0xFF00FF00) | (green & 0xFF0000)) >> 8;
}

static inline void draw_span(uint32_t *row, int first, int last, float y, const stroke_t *stroke)
{
    float x = (float)first - stroke->x;
    float along = x * stroke->dx + y * stroke->dy;
    float across = x * stroke->dy - y * stroke->dx;
    for (int column = first; column <= last; column++) {
        float beyond = fabsf(along) - stroke->half_length;
        float distance = beyond > 0 ? sqrtf(beyond * beyond + across * across) : fabsf(across);
        float coverage = larger(smaller(stroke->reach - distance, 1), 0);
        row[column] =
            blend(row[column], stroke->pixel, (uint32_t)(int)(coverage * stroke->opacity));
        along += stroke->dx;
        across += stroke->dy;
    }
}

/* The first whole number above `low` and not below 0. */
static inline int first_above(float low)
{
    return (int)(larger(low, -1) + 1);
}

/* The last whole number that is at most `high`, or -1. */
static inline int last_below(float high)
{
    return (int)(larger(high, -1) + 1) - 1;
}

static void draw_stroke(canvas_t *canvas, stroke_t stroke)
{
    float edge = (float)canvas->width - 1;
    float half_width = fabsf(stroke.dx) * stroke.half_length + stroke.reach;
    float half_height = fabsf(stroke.dy) * stroke.half_length + stroke.reach;
    float right = smaller(stroke.x + half_width, edge);
    float left = smaller(stroke.x - half_width, edge);
    bool is_flat = fabsf(stroke.dy) * half_width < 0.5f;
    float slope = is_flat ? 0 : stroke.dx / stroke.dy;
    float half_span = is_flat ? half_width : stroke.reach / fabsf(stroke.dy);
    int last_row = last_below(smaller(stroke.y + half_height, edge));
    for (int row = first_above(stroke.y - half_height); row <= last_row; row++) {
        float y = (float)row - stroke.y;
        float middle = stroke.x + y * slope;
        draw_span(canvas->pixels + (size_t)row * canvas->width,
                  first_above(larger(middle - half_span, left)),
                  last_below(smaller(middle + half_span, right)), y, &stroke);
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

/* How many operations are out of sight behind later clears, each of which hides part of the
 * picture and moves every level at least one step. */
static size_t count_hidden(const operation_t *operations, size_t count)
{
    unsigned contrast = 255;
    while (count && contrast) {
        const operation_t *operation = &operations[--count];
        if (operation->kind == OPERATION_CLEAR) {
            contrast =
                level_after_clear((uint8_t)contrast, 0, (uint8_t)colour_alpha(operation->colour));
        }
    }
    return count;
}

void vectron_raster_draw(canvas_t *canvas, const operation_t *operations, size_t count)
{
    for (size_t i = count_hidden(operations, count); i < count; i++) {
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

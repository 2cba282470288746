#include "consoles/vectron/stroke.h"

#include <math.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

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
typedef uint8_t depths_t __attribute__((vector_size(16)));
typedef uint64_t halves_t __attribute__((vector_size(16)));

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

static inline levels_t blend(levels_t under, uint32_t pixel, wholes_t weights)
{
    levels_t over = (levels_t)((wholes_t){0} + (int32_t)pixel);
    levels_t weight = (levels_t)(weights | weights << 16);
    levels_t blue_red = (under & 255) * (256 - weight) + (over & 255) * weight + 128;
    levels_t green = (under >> 8) * (256 - weight) + (over >> 8) * weight + 128;
    return blue_red >> 8 | (green & 0xFF00);
}

/* What a stroke that is only tried has come upon so far. */
typedef struct {
    showing_t showing;
    wholes_t reached;
    wholes_t changed;
} findings_t;

static inline bool has_any(wholes_t bits)
{
    return ((halves_t)bits)[0] | ((halves_t)bits)[1];
}

/* With findings, the pixels are left as they are. */
ALWAYS_INLINE void visit_block(uint32_t *pixels, size_t index, uint32_t pixel, wholes_t weights,
                               findings_t *findings)
{
    levels_t under;
    memcpy(&under, pixels + index, sizeof under);
    levels_t result = blend(under, pixel, weights);
    if (!findings) {
        memcpy(pixels + index, &result, sizeof result);
        return;
    }
    wholes_t shows = weights > 0;
    if (findings->showing.depths) {
        depths_t depths;
        memcpy(&depths, findings->showing.depths + index, sizeof depths);
        shows &= (wholes_t)(depths >= findings->showing.depth);
    }
    findings->reached |= shows;
    findings->changed |= shows & (wholes_t)(result ^ under);
}

/* It may run past the stroke, where it changes nothing. */
ALWAYS_INLINE void visit_span(const canvas_t *canvas, int row, int first, int length,
                              const stroke_t *stroke, findings_t *findings)
{
    size_t start = (size_t)row * canvas->width;
    int last_block = (int)canvas->width - LANES;
    float y = (float)row - stroke->y;
    for (int column = first; column < first + length; column += LANES) {
        if (column > last_block) {
            wholes_t is_new = last_block + (wholes_t){0, 1, 2, 3} >= column;
            visit_block(canvas->pixels, start + (size_t)last_block, stroke->pixel,
                        weights_at(stroke, (float)last_block - stroke->x, y) & is_new, findings);
            return;
        }
        visit_block(canvas->pixels, start + (size_t)column, stroke->pixel,
                    weights_at(stroke, (float)column - stroke->x, y), findings);
    }
}

/* The first whole number above `low` and not below 0. */
static inline int first_above(float low)
{
    return (int)(larger(low, -1) + 1);
}

/* Every row's span has the same length, so that the processor can predict the loops. */
ALWAYS_INLINE void visit_rows(canvas_t canvas, stroke_t stroke, findings_t *findings)
{
    float half_width = fabsf(stroke.dx) * stroke.half_length + stroke.reach;
    float half_height = fabsf(stroke.dy) * stroke.half_length + stroke.reach;
    bool is_flat = fabsf(stroke.dy) * half_width < stroke.reach;
    float slope = is_flat ? 0 : stroke.dx / stroke.dy;
    float half_span = is_flat ? half_width : stroke.reach / fabsf(stroke.dy);
    int length = (int)(2 * half_span) + 1;
    int end = first_above(smaller(stroke.y + half_height, (float)canvas.height - 1));
    for (int row = first_above(stroke.y - half_height); row < end; row++) {
        float middle = stroke.x + ((float)row - stroke.y) * slope;
        visit_span(&canvas, row, first_above(middle - half_span), length, &stroke, findings);
        if (findings && has_any(findings->changed)) {
            return;
        }
    }
}

void vectron_stroke_draw(canvas_t *canvas, const stroke_t *stroke)
{
    visit_rows(*canvas, *stroke, NULL);
}

stroke_effect_t vectron_stroke_effect(const canvas_t *canvas, const stroke_t *stroke,
                                      showing_t showing)
{
    findings_t findings = {.showing = showing};
    visit_rows(*canvas, *stroke, &findings);
    return has_any(findings.changed)   ? STROKE_CHANGES
           : has_any(findings.reached) ? STROKE_IS_IDLE
                                       : STROKE_IS_HIDDEN;
}

bool vectron_stroke_of(stroke_t *stroke, line_t line, uint32_t colour, uint32_t size)
{
    double reach =
        (size < VECTRON_LINES_ACROSS ? 1 : (double)size / VECTRON_LINES_ACROSS) / 2 + 0.5;
    double margin = reach / size;
    if (!vectron_line_clip(&line, AXIS_X, -margin, 1 + margin) ||
        !vectron_line_clip(&line, AXIS_Y, -margin, 1 + margin)) {
        return false;
    }
    float dx = (float)((line.to[AXIS_X] - line.from[AXIS_X]) * size);
    float dy = (float)((line.to[AXIS_Y] - line.from[AXIS_Y]) * size);
    float length = sqrtf(dx * dx + dy * dy);
    bool is_dot = length < 0.001f;
    *stroke = (stroke_t){
        .x = (float)((line.from[AXIS_X] + line.to[AXIS_X]) / 2 * size - 0.5),
        .y = (float)((line.from[AXIS_Y] + line.to[AXIS_Y]) / 2 * size - 0.5),
        .dx = is_dot ? 1 : dx / length,
        .dy = is_dot ? 0 : dy / length,
        .half_length = length / 2,
        .reach = (float)reach,
        .opacity = (float)colour_alpha(colour) * 256 / OPAQUE + 0.5f,
        .pixel = colour_pixel(colour),
    };
    return true;
}

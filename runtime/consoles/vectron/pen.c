#include "consoles/vectron/pen.h"

#include "api/marshal.h"
#include "consoles/vectron/trig.h"

void vectron_pen_reset(pen_t *pen)
{
    pen->beam[AXIS_X] = pen->beam[AXIS_Y] = 0;
    pen->colour = 0x00FF00FF;
    pen->wrap = WRAP_NONE;
    pen->transform = (transform_t){.a = 1, .d = 1};
    pen->stack_top = pen->stack_depth = 0;
}

void vectron_pen_translate(pen_t *pen, double x, double y)
{
    pen->transform.e += x;
    pen->transform.f += y;
}

void vectron_pen_scale(pen_t *pen, double x, double y)
{
    const transform_t t = pen->transform;
    pen->transform = (transform_t){t.a * x, t.b * y, t.c * x, t.d * y, t.e * x, t.f * y};
}

static void rotate_point(double *x, double *y, sine_cosine_t angle)
{
    double old_x = *x;
    *x = old_x * angle.cosine + *y * angle.sine;
    *y = *y * angle.cosine - old_x * angle.sine;
}

void vectron_pen_rotate(pen_t *pen, double radians)
{
    sine_cosine_t angle = vectron_sine_cosine(radians);
    rotate_point(&pen->transform.a, &pen->transform.b, angle);
    rotate_point(&pen->transform.c, &pen->transform.d, angle);
    rotate_point(&pen->transform.e, &pen->transform.f, angle);
}

/* The newest entry is at depth 1. */
static transform_t *stack_entry(pen_t *pen, uint32_t depth)
{
    return &pen->stack[(pen->stack_top - depth) % VECTRON_STACK_LIMIT];
}

void vectron_pen_push(pen_t *pen)
{
    pen->stack_top++;
    pen->stack_depth += pen->stack_depth < VECTRON_STACK_LIMIT;
    *stack_entry(pen, 1) = pen->transform;
}

bool vectron_pen_pop(pen_t *pen)
{
    if (!pen->stack_depth) {
        return false;
    }
    pen->transform = *stack_entry(pen, 1);
    pen->stack_top--;
    pen->stack_depth--;
    return true;
}

/* Which NaN an operation gives depends on the CPU. */
static void sync_real(archive_t *archive, double *value)
{
    *value = api_canonical_f64(*value);
    ARCHIVE_NUMBER(archive, value);
}

static void sync_transform(archive_t *archive, transform_t *t)
{
    double *fields[] = {&t->a, &t->b, &t->c, &t->d, &t->e, &t->f};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        sync_real(archive, fields[i]);
    }
}

void vectron_pen_sync(pen_t *pen, archive_t *archive)
{
    sync_real(archive, &pen->beam[AXIS_X]);
    sync_real(archive, &pen->beam[AXIS_Y]);
    ARCHIVE_NUMBER(archive, &pen->colour);
    archive_at_most(archive, &pen->wrap, WRAP_BOTH, "the wrap mode is unknown");
    sync_transform(archive, &pen->transform);
    archive_at_most(archive, &pen->stack_depth, VECTRON_STACK_LIMIT,
                    "the stack of transforms is too deep");
    for (uint32_t depth = 1; depth <= pen->stack_depth; depth++) {
        sync_transform(archive, stack_entry(pen, depth));
    }
}

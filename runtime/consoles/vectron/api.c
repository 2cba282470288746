/* What a Vectron cart imports and exports. */
#include "api/declare.h"
#include "base/hash.h"
#include "consoles/controls.h"
#include "consoles/vectron/vectron.h"

static void set_position(vectron_t *self, float x, float y)
{
    self->pen.beam[AXIS_X] = x;
    self->pen.beam[AXIS_Y] = y;
}

static void draw_line_to(vectron_t *self, float x, float y)
{
    line_t line = vectron_pen_move(&self->pen, x, y);
    if (vectron_line_is_finite(&line)) {
        vectron_screen_add(&self->screen, (operation_t){line, self->pen.colour, self->pen.wrap});
    }
}

static void clear_screen(vectron_t *self, uint32_t colour)
{
    vectron_screen_add(&self->screen, (operation_t){.colour = colour, .kind = OPERATION_CLEAR});
}

static void set_transform(vectron_t *self, float a, float b, float c, float d, float e, float f)
{
    self->pen.transform = (transform_t){a, b, c, d, e, f};
}

static void pop_transform(vectron_t *self)
{
    if (!vectron_pen_pop(&self->pen)) {
        api_log(LOG_WARN, bytes_of_text("pop() with nothing pushed leaves the transform as it is"));
    }
}

static void set_wrap_mode(vectron_t *self, uint32_t mode)
{
    if (mode <= WRAP_BOTH) {
        self->pen.wrap = mode;
    } else {
        api_log(LOG_WARN, bytes_of_text("setWrapMode() ignores any mode but 0, 1, 2 and 3"));
    }
}

static void play_tone(vectron_t *self, float hertz, float milliseconds)
{
    const float tone[] = {api_canonical_f32(hertz), api_canonical_f32(milliseconds)};
    self->tone_hash = hash64(tone, sizeof tone, self->tone_hash);
    vectron_tones_start(&self->tones, hertz, milliseconds);
}

/* clang-format off */
CARTC_CLASS(vectron, "env", vectron_t,
    "A square vector screen from (0, 0) at the top left to (1, 1), one pad, and sine tones.",

    EXPORT_MEMORY(memory, OPTIONAL, "The console never reads it."),
    EXPORT(init, OPTIONAL, VOID, "Runs once, before the first frame."),
    EXPORT(update, OPTIONAL, VOID, "Runs 60 times a second. Nothing resets between frames."),

    CONSTANT_OF(U32, BUTTON_A, PAD_A, "The J key."),
    CONSTANT_OF(U32, BUTTON_B, PAD_B, "The K key."),
    CONSTANT_OF(U32, BUTTON_START, PAD_START, "The U key."),
    CONSTANT_OF(U32, BUTTON_SELECT, PAD_SELECT, "The I key."),
    CONSTANT_OF(U32, BUTTON_UP, PAD_UP, "W or the up arrow."),
    CONSTANT_OF(U32, BUTTON_DOWN, PAD_DOWN, "S or the down arrow."),
    CONSTANT_OF(U32, BUTTON_LEFT, PAD_LEFT, "A or the left arrow."),
    CONSTANT_OF(U32, BUTTON_RIGHT, PAD_RIGHT, "D or the right arrow."),
    CONSTANT_OF(U32, WRAP_NONE, WRAP_NONE, "Lines end at the edges."),
    CONSTANT_OF(U32, WRAP_HORIZONTAL, WRAP_HORIZONTAL, "Lines wrap at the left and the right."),
    CONSTANT_OF(U32, WRAP_VERTICAL, WRAP_VERTICAL, "Lines wrap at the top and the bottom."),
    CONSTANT_OF(U32, WRAP_BOTH, WRAP_BOTH, "Lines wrap at all four edges."),

    METHOD(setPosition, set_position, VOID, "Moves the beam without drawing.",
           ARG(F32, x, "Across, before the transform."),
           ARG(F32, y, "Down, before the transform.")),
    METHOD(drawLineTo, draw_line_to, VOID, "Draws from the beam to a point, and moves it there.",
           ARG(F32, x, "Across, before the transform."),
           ARG(F32, y, "Down, before the transform.")),
    INLINE(setColor, VOID, "Sets the colour of lines, at first opaque green.",
           BODY(self->pen.colour = color;),
           ARG(U32, color, "0xRRGGBBAA.")),
    METHOD(clear, clear_screen, VOID, "Fills the screen. A translucent colour leaves trails.",
           ARG(U32, color, "0xRRGGBBAA.")),
    INLINE(translate, VOID, "Adds a shift, which applies after the existing transform.",
           BODY(vectron_pen_translate(&self->pen, x, y);),
           ARG(F32, x, "To the right."),
           ARG(F32, y, "Downwards.")),
    INLINE(scale, VOID, "Adds a stretch from (0, 0), which applies after the existing transform.",
           BODY(vectron_pen_scale(&self->pen, x, y);),
           ARG(F32, x, "The horizontal factor."),
           ARG(F32, y, "The vertical factor.")),
    INLINE(rotate, VOID, "Adds a turn about (0, 0), which applies after the existing transform.",
           BODY(vectron_pen_rotate(&self->pen, radians);),
           ARG(F32, radians, "Anticlockwise on the screen.")),
    METHOD(setTransform, set_transform, VOID,
           "Replaces the transform: x' = a x + c y + e, and y' = b x + d y + f.",
           ARG(F32, a, "What x adds to x'."),
           ARG(F32, b, "What x adds to y'."),
           ARG(F32, c, "What y adds to x'."),
           ARG(F32, d, "What y adds to y'."),
           ARG(F32, e, "The shift to the right."),
           ARG(F32, f, "The shift downwards.")),
    INLINE(push, VOID, "Saves the transform. Past 1,024 saved, the oldest is dropped.",
           BODY(vectron_pen_push(&self->pen);)),
    METHOD(pop, pop_transform, VOID, "Restores the transform that was pushed last."),
    METHOD(setWrapMode, set_wrap_mode, VOID, "Chooses the edges at which lines wrap.",
           ARG(U32, mode, "One of the WRAP constants; any other value changes nothing.")),
    INLINE(getInput, RETURNS(U32, "The BUTTON constants of all that are held."), "Reads the pad.",
           BODY(return self->buttons;)),
    METHOD(playTone, play_tone, VOID, "Starts a sine tone at half of full volume. Tones add up.",
           ARG(F32, hertz, "Its pitch."),
           ARG(F32, milliseconds, "Its length.")))
/* clang-format on */

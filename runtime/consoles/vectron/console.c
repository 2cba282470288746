/* Vectron: the vector console. */
#include "consoles/console.h"

#include "base/alloc.h"
#include "consoles/vectron/svg.h"
#include "consoles/vectron/vectron.h"

static const key_binding_t keys[] = {
    {"W", 0, PAD_UP},   {"Up", 0, PAD_UP},     {"S", 0, PAD_DOWN},  {"Down", 0, PAD_DOWN},
    {"A", 0, PAD_LEFT}, {"Left", 0, PAD_LEFT}, {"D", 0, PAD_RIGHT}, {"Right", 0, PAD_RIGHT},
    {"J", 0, PAD_A},    {"K", 0, PAD_B},       {"U", 0, PAD_START}, {"I", 0, PAD_SELECT},
    {NULL, 0, 0},
};

/* A frame's input is one byte: what getInput returns. */
static void pack_input(const controls_t *controls, buffer_t *input)
{
    buffer_add_byte(input, controls->pads[0]);
}

static uint8_t buttons_in(bytes_t input)
{
    return input.size ? input.data[0] : 0;
}

static void unpack_input(bytes_t input, controls_t *controls)
{
    *controls = (controls_t){.pads = {buttons_in(input)}};
}

static void *create(const console_setup_t *setup, problem_t *problem)
{
    (void)problem;
    vectron_t *self = alloc_zeroed(1, sizeof *self);
    self->guest = console_add_guest(setup, 0, self, (log_sink_t){0});
    self->update = guest_find(self->guest, "update", GUEST_FUNCTION);
    self->screen.scene.picture_size = setup->picture_size;
    vectron_pen_reset(&self->pen);
    return self;
}

static void destroy(void *game)
{
    vectron_t *self = game;
    vectron_screen_free(&self->screen);
    free(self);
}

/* How far a trapped call got is not to be relied on, so nothing of it is kept. */
static void end_call(vectron_t *self, bool completed)
{
    if (completed) {
        uint64_t drawing = vectron_screen_finish_frame(&self->screen);
        self->output_hash = hash64(&drawing, sizeof drawing, self->tone_hash);
    } else {
        vectron_screen_abandon_frame(&self->screen);
        vectron_pen_reset(&self->pen);
        self->tones.count = 0;
    }
    self->tone_hash = 0;
}

static void boot(void *game, outcome_t *outcome)
{
    vectron_t *self = game;
    const guest_export_t *init = guest_find(self->guest, "init", GUEST_FUNCTION);
    end_call(self, console_start_guest(self->guest, outcome) &&
                       console_survived(guest_call(self->guest, init, NULL), self->guest, outcome));
}

static void step(void *game, bytes_t input, outcome_t *outcome)
{
    vectron_t *self = game;
    self->buttons = buttons_in(input);
    end_call(self,
             console_survived(guest_call(self->guest, self->update, NULL), self->guest, outcome));
    vectron_tones_finish_frame(&self->tones);
}

static uint64_t output_hash(void *game)
{
    return ((vectron_t *)game)->output_hash;
}

static void sync_state(void *game, archive_t *archive)
{
    vectron_t *self = game;
    ARCHIVE_NUMBER(archive, &self->output_hash);
    vectron_pen_sync(&self->pen, archive);
    vectron_scene_sync(&self->screen.scene, archive);
}

static void sync_unhashed(void *game, archive_t *archive)
{
    vectron_tones_sync(&((vectron_t *)game)->tones, archive);
}

static const canvas_t *draw(void *game, uint32_t size)
{
    return vectron_scene_draw(&((vectron_t *)game)->screen.scene, size);
}

static void draw_as_svg(void *game, uint32_t size, buffer_t *svg)
{
    vectron_svg_write(&((vectron_t *)game)->screen.scene, size, svg);
}

static void mix(void *game, sound_frame_t *sound)
{
    vectron_tones_mix(&((vectron_t *)game)->tones, sound);
}

const console_t console_vectron = {
    .name = "vectron",
    .summary = "a vector arcade: lines, one pad and sine tones",
    .api = &cartc_class_vectron,
    .frame_export = "update",
    .keys = keys,
    .pad_count = 1,
    .pad_buttons = 0xFF,
    .pack_input = pack_input,
    .unpack_input = unpack_input,
    .create = create,
    .destroy = destroy,
    .boot = boot,
    .step = step,
    .output_hash = output_hash,
    .sync = sync_state,
    .sync_unhashed = sync_unhashed,
    .screen = SCREEN_VECTOR,
    .draw = draw,
    .text_extension = "svg",
    .draw_as_text = draw_as_svg,
    .mix = mix,
};

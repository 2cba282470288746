/* The WASM-4 console: a cart's life from start to trap, and what each frame leaves behind. */
#include "base/alloc.h"
#include "consoles/exploring.h"
#include "consoles/wasm4/font_file.h"
#include "consoles/wasm4/input.h"
#include "consoles/wasm4/wasm4.h"

enum { OFFICIAL_CART_LIMIT = 65536, FIRST_DRAW_COLORS = 0x1203, RGB_BITS = 0xffffff };

static const uint32_t first_palette[WASM4_COLOUR_COUNT] = {0xe0f8cf, 0x86c06c, 0x306850, 0x071821};

static bool draws_text(const module_facts_t *module)
{
    for (size_t i = 0; i < module->import_count; i++) {
        if (!strncmp(module->imports[i]->name, "text", strlen("text"))) {
            return true;
        }
    }
    return false;
}

static void review(const module_facts_t *module, buffer_t *warnings)
{
    if (module->stripped_size > OFFICIAL_CART_LIMIT) {
        buffer_format(warnings,
                      "the cart has %zu bytes even when stripped, and the official WASM-4 runtime "
                      "refuses one over %d\n",
                      module->stripped_size, OFFICIAL_CART_LIMIT);
    }
    if (module->imports_toolchain_support) {
        buffer_add_text(warnings, "the cart imports WASI or AssemblyScript's abort or seed, so the "
                                  "official WASM-4 runtime refuses it\n");
    }
    if (module->defines_memory) {
        buffer_add_text(warnings, "the cart has a memory of its own, which cuts it off from the "
                                  "screen and input; link it with --import-memory\n");
    }
    if (draws_text(module) && !module->has_custom_font) {
        buffer_add_text(warnings, "text is drawn in cartc's font, which differs from the official "
                                  "WASM-4 one; --font FILE takes another\n");
    }
}

static void *create(const console_setup_t *setup, problem_t *problem)
{
    if (setup->saved_game.size > WASM4_DISK_SIZE) {
        problem_set(problem, STATUS_BAD_INPUT, "the saved game has %zu bytes; a disk holds %d",
                    setup->saved_game.size, WASM4_DISK_SIZE);
        return NULL;
    }
    wasm4_t *game = alloc_zeroed(1, sizeof *game);
    game->guest = console_add_guest(setup, 0, game, (log_sink_t){0});
    game->update = guest_find(game->guest, "update", GUEST_FUNCTION);
    game->memory = (guest_memory_t){guest_memory(game->guest, 0)->data, WASM4_MEMORY_SIZE};
    wasm4_font_prepare(&game->font, setup->cart->font);
    wasm4_synth_init(&game->synth);
    memcpy(game->output.palette, first_palette, sizeof first_palette);
    if (setup->saved_game.size) {
        memcpy(game->disk.bytes, setup->saved_game.data, setup->saved_game.size);
        game->disk.size = (uint32_t)setup->saved_game.size;
    }
    game->saved_disk = game->disk;
    return game;
}

static void destroy(void *state)
{
    wasm4_t *game = state;
    buffer_free(&game->trace_utf16);
    buffer_free(&game->trace_utf8);
    canvas_free(&game->canvas);
    free(game);
}

/* Many frames are like the one before, and most others begin like it. */
static void keep_framebuffer(wasm4_t *game)
{
    enum { PART = WASM4_FRAMEBUFFER_SIZE / 4 };
    const uint8_t *drawn = game->memory.data + WASM4_FRAMEBUFFER;
    uint8_t *kept = game->output.framebuffer;
    size_t same = 0;
    while (same < WASM4_FRAMEBUFFER_SIZE && !memcmp(kept + same, drawn + same, PART)) {
        same += PART;
    }
    if (same < WASM4_FRAMEBUFFER_SIZE) {
        memmove(kept + same, drawn + same, WASM4_FRAMEBUFFER_SIZE - same);
        game->framebuffer_hash = 0;
    }
}

/* Takes the picture, the tones and the disk of a call that completed. */
static void keep_results(wasm4_t *game)
{
    const uint8_t *memory = game->memory.data;
    keep_framebuffer(game);
    for (size_t i = 0; i < WASM4_COLOUR_COUNT; i++) {
        game->output.palette[i] = load_u32(memory + WASM4_PALETTE + 4 * i) & RGB_BITS;
    }
    game->output.tones = game->tones;
    for (unsigned channel = 0; channel < WASM4_CHANNEL_COUNT; channel++) {
        if (game->tones.channels >> channel & 1) {
            wasm4_synth_play(&game->synth, game->tones.on_channel[channel]);
        }
    }
    if (game->wrote_disk) {
        game->saved_disk = game->disk;
    }
}

static void boot(void *state, outcome_t *outcome)
{
    wasm4_t *game = state;
    uint8_t *memory = game->memory.data;
    /* Before the data segments, which may replace these. */
    memcpy(memory + WASM4_PALETTE, first_palette, sizeof first_palette);
    store_u16(memory + WASM4_DRAW_COLORS, FIRST_DRAW_COLORS);
    wasm4_write_input(memory, (bytes_t){0});

    bool started = guest_instantiate(game->guest) && guest_call_each(game->guest, "_start") &&
                   guest_call_each(game->guest, "_initialize") &&
                   guest_call(game->guest, guest_find(game->guest, "start", GUEST_FUNCTION), NULL);
    if (console_survived(started, game->guest, outcome)) {
        keep_results(game);
    }
}

static void step(void *state, bytes_t input, outcome_t *outcome)
{
    wasm4_t *game = state;
    uint8_t *memory = game->memory.data;
    wasm4_write_input(memory, input);
    if (!(memory[WASM4_SYSTEM_FLAGS] & WASM4_KEEP_FRAMEBUFFER)) {
        memset(memory + WASM4_FRAMEBUFFER, 0, WASM4_FRAMEBUFFER_SIZE);
    }
    game->tones = (wasm4_tones_t){0};
    if (console_survived(guest_call(game->guest, game->update, NULL), game->guest, outcome)) {
        keep_results(game);
        wasm4_synth_end_frame(&game->synth);
    }
}

static uint64_t output_hash(void *state)
{
    wasm4_t *game = state;
    const wasm4_output_t *output = &game->output;
    if (!game->framebuffer_hash) {
        game->framebuffer_hash = hash64(output->framebuffer, sizeof output->framebuffer, 0);
    }
    uint64_t hash = hash64(output->palette, sizeof output->palette, game->framebuffer_hash);
    for (unsigned channel = 0; channel < WASM4_CHANNEL_COUNT; channel++) {
        if (output->tones.channels >> channel & 1) {
            wasm4_tone_t tone = output->tones.on_channel[channel];
            const uint32_t fields[] = {tone.frequency, tone.duration, tone.volume, tone.flags};
            hash = hash64(fields, sizeof fields, hash);
        }
    }
    return hash;
}

static void sync_disk(void *state, archive_t *archive)
{
    wasm4_t *game = state;
    archive_at_most(archive, &game->saved_disk.size, WASM4_DISK_SIZE, "the disk is too large");
    archive_bytes(archive, game->saved_disk.bytes, game->saved_disk.size);
    if (archive_is_loading(archive)) {
        game->disk = game->saved_disk;
        game->wrote_disk = false;
    }
}

static void sync_output(void *state, archive_t *archive)
{
    wasm4_t *game = state;
    wasm4_output_t *output = &game->output;
    archive_bytes(archive, output->framebuffer, sizeof output->framebuffer);
    if (archive_is_loading(archive)) {
        game->framebuffer_hash = 0;
    }
    for (size_t i = 0; i < WASM4_COLOUR_COUNT; i++) {
        archive_at_most(archive, &output->palette[i], RGB_BITS, "a colour is out of range");
    }
    ARCHIVE_NUMBER(archive, &output->tones.channels);
    for (size_t channel = 0; channel < WASM4_CHANNEL_COUNT; channel++) {
        wasm4_tone_sync(&output->tones.on_channel[channel], archive);
    }
    wasm4_synth_sync(&game->synth, archive);
}

/* Not `saved_disk`, which lacks what a frame wrote before it exited. */
static bool take_save(void *state, bytes_t *saved_game)
{
    wasm4_t *game = state;
    bool is_new = game->wrote_disk;
    game->wrote_disk = false;
    *saved_game = (bytes_t){game->disk.bytes, game->disk.size};
    return is_new;
}

static const canvas_t *draw(void *state, uint32_t size)
{
    (void)size;
    wasm4_t *game = state;
    canvas_resize(&game->canvas, WASM4_SCREEN_SIZE, WASM4_SCREEN_SIZE);
    uint32_t *pixel = game->canvas.pixels;
    for (size_t i = 0; i < WASM4_FRAMEBUFFER_SIZE; i++) {
        for (unsigned shift = 0; shift < 8; shift += 2) {
            *pixel++ = game->output.palette[game->output.framebuffer[i] >> shift & 3];
        }
    }
    return &game->canvas;
}

static packed_screen_t packed_screen(void *state)
{
    const wasm4_output_t *output = &((wasm4_t *)state)->output;
    return (packed_screen_t){WASM4_SCREEN_SIZE, WASM4_SCREEN_SIZE, output->framebuffer,
                             output->palette};
}

static void mix(void *state, sound_frame_t *sound)
{
    wasm4_synth_mix(&((wasm4_t *)state)->synth, sound);
}

static const struct console_exploring exploring = {.own_memory =
                                                       WASM4_FRAMEBUFFER + WASM4_FRAMEBUFFER_SIZE};

const console_t console_wasm4 = {
    .name = "wasm4",
    .summary = "WASM-4: 160 x 160 pixels in four colours, for up to four players",

    .api = &cartc_class_wasm4,
    .frame_export = "update",
    .links_by_name = true,
    .memory_pages = WASM4_MEMORY_SIZE / GUEST_PAGE_SIZE,
    .review = review,
    .load_font = READS_FILES(wasm4_font_load),

    .keys = wasm4_keys,
    .restart_key = "R",
    .pad_count = PAD_COUNT,
    .pad_buttons = PAD_A | PAD_B | PAD_UP | PAD_DOWN | PAD_LEFT | PAD_RIGHT,
    .reads_mouse = true,
    .pack_input = wasm4_pack_input,
    .unpack_input = wasm4_unpack_input,

    .create = create,
    .destroy = destroy,
    .boot = boot,
    .step = step,
    .output_hash = output_hash,
    .sync = sync_disk,
    .sync_unhashed = sync_output,

    .save_limit = WASM4_DISK_SIZE,
    .raw_save_name = "disk",
    .take_save = take_save,

    .screen = SCREEN_PIXELS,
    .draw = draw,
    .packed_screen = packed_screen,
    .mix = mix,

    .exploring = &exploring,
};

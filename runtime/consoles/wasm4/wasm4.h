/* One running WASM-4 cart, as its host calls and the console both see it. */
#pragma once

#include "consoles/console.h"
#include "consoles/wasm4/draw.h"
#include "consoles/wasm4/synth.h"

typedef struct {
    uint8_t bytes[WASM4_DISK_SIZE];
    uint32_t size;
} wasm4_disk_t;

/* A later tone replaces an earlier one on its channel, so a frame has at most one for each. */
typedef struct {
    wasm4_tone_t on_channel[WASM4_CHANNEL_COUNT];
    uint8_t channels; /* a bit for each that has one; the others are zero */
} wasm4_tones_t;

/* What the latest call that did not trap left behind. */
typedef struct {
    uint8_t framebuffer[WASM4_FRAMEBUFFER_SIZE];
    uint32_t palette[WASM4_COLOUR_COUNT];
    wasm4_tones_t tones;
} wasm4_output_t;

typedef struct {
    guest_t *guest;
    const guest_export_t *update;
    /* The console's page. Every pointer refers to it, even if the cart has a memory of its own. */
    guest_memory_t memory;
    wasm4_font_t font;

    /* The work of the call in progress, which a trap drops. */
    wasm4_tones_t tones;
    wasm4_disk_t disk;
    bool wrote_disk; /* since take_save */

    wasm4_output_t output;
    uint64_t framebuffer_hash; /* of the output's; 0 until it is known */
    wasm4_disk_t saved_disk;
    wasm4_synth_t synth;

    /* Scratch space, owned here because a trap leaves a host call at any point. */
    buffer_t trace_utf16;
    buffer_t trace_utf8;
    canvas_t canvas;
} wasm4_t;

extern const api_class_t cartc_class_wasm4;

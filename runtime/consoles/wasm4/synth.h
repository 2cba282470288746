/* WASM-4's four sound channels. The clock is the frame count, so a frame that is never mixed costs
 * nothing, and the tones of later frames still start and end on time. */
#pragma once

#include "base/archive.h"
#include "media/sound.h"

enum { WASM4_PULSE_1, WASM4_PULSE_2, WASM4_TRIANGLE, WASM4_NOISE, WASM4_CHANNEL_COUNT };

/* The flags of a tone, above its channel. */
enum {
    WASM4_DUTY_SHIFT = 2,
    WASM4_PAN_LEFT = 16,
    WASM4_PAN_RIGHT = 32,
    WASM4_NOTE_MODE = 64,
    WASM4_TONE_FLAGS = 127,
};

/* As the cart gave it. */
typedef struct {
    uint32_t frequency;
    uint32_t duration;
    uint32_t volume;
    uint32_t flags;
} wasm4_tone_t;

typedef struct {
    wasm4_tone_t tone;
    uint64_t start_frame;
    double phase;
} wasm4_channel_t;

typedef struct {
    uint64_t frames; /* those that have ended */
    wasm4_channel_t channels[WASM4_CHANNEL_COUNT];
    uint32_t noise;
    bool noise_has_stepped;
} wasm4_synth_t;

void wasm4_synth_init(wasm4_synth_t *synth);
/* Replaces what the tone's channel is playing, from the start of the frame in progress. */
void wasm4_synth_play(wasm4_synth_t *synth, wasm4_tone_t tone);
void wasm4_synth_end_frame(wasm4_synth_t *synth);
/* The sound of the frame that ended last. */
void wasm4_synth_mix(wasm4_synth_t *synth, sound_frame_t *sound);

void wasm4_tone_sync(wasm4_tone_t *tone, archive_t *archive);
void wasm4_synth_sync(wasm4_synth_t *synth, archive_t *archive);

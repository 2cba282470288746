/* The one sound format: 16-bit stereo at 44,100 Hz, a frame at a time. */
#pragma once

#include <stdint.h>

enum {
    FRAMES_PER_SECOND = 60,
    SOUND_RATE = 44100,
    SOUND_SAMPLES_PER_FRAME = SOUND_RATE / FRAMES_PER_SECOND,
};

typedef struct {
    int16_t samples[SOUND_SAMPLES_PER_FRAME][2]; /* left, right */
} sound_frame_t;

/* Sine tones. A tone's sound follows from its age alone, so frames that nobody hears cost nothing,
 * and a snapshot taken in silence still resumes in the middle of a tone. */
#pragma once

#include "base/archive.h"
#include "media/sound.h"

enum { VECTRON_MOST_TONES = 64 };

typedef struct {
    float hertz;
    uint32_t length; /* in samples */
    uint32_t played; /* up to the end of the latest frame */
} tone_t;

/* Silent when zeroed. */
typedef struct {
    tone_t playing[VECTRON_MOST_TONES]; /* oldest first */
    uint32_t count;
} tones_t;

/* It sounds from the start of the frame that ends next. With no room, the oldest tone stops. */
void vectron_tones_start(tones_t *tones, float hertz, float milliseconds);
void vectron_tones_finish_frame(tones_t *tones);
/* The sound of the latest frame. */
void vectron_tones_mix(const tones_t *tones, sound_frame_t *sound);
void vectron_tones_sync(tones_t *tones, archive_t *archive);

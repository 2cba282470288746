/* The sound device. Without one, everything here does nothing. */
#pragma once

#include <SDL.h>
#include <stdatomic.h>

#include "base/problem.h"
#include "media/sound.h"

enum { SPEAKER_FULL_VOLUME = 10 };

typedef struct {
    SDL_AudioDeviceID device;
    atomic_int volume;
    atomic_bool is_muted;
} speaker_t;

MUST_USE bool speaker_open(speaker_t *speaker, problem_t *problem);
void speaker_close(speaker_t *speaker);
/* On any thread. */
void speaker_play(speaker_t *speaker, const sound_frame_t *sound);

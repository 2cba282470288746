/* Sound effects, each a short run of tones. */
#pragma once

typedef enum {
    SOUND_SHOT,
    SOUND_SMALL_ROCK,
    SOUND_MEDIUM_ROCK,
    SOUND_LARGE_ROCK,
    SOUND_CLANG,
    SOUND_WRECK,
    SOUND_SAUCER,
    SOUND_SAUCER_SHOT,
    SOUND_PICKUP,
    SOUND_EXTRA_SHIP,
    SOUND_NEW_WAVE,
    SOUND_GAME_OVER,
    SOUND_HIGH_BEAT,
    SOUND_LOW_BEAT,
} sound_t;

void sound_play(sound_t sound);
void sound_update(void);

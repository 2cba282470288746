#include "sound.h"

#include "maths.h"
#include "vectron.h"

/* Every tone is at half of full volume, so any more at once would distort. */
enum { VOICE_COUNT = 2, MOST_NOTES = 12 };

typedef struct {
    int priority;
    int frames_per_note;
    float hertz[MOST_NOTES + 1]; /* ends with 0 */
} tune_t;

static const tune_t tunes[] = {
    [SOUND_SHOT] = {1, 1, {1320, 990, 740, 560}},
    [SOUND_SMALL_ROCK] = {2, 1, {420, 230, 360, 190, 280, 150}},
    [SOUND_MEDIUM_ROCK] = {2, 1, {260, 140, 220, 120, 190, 100, 150, 90}},
    [SOUND_LARGE_ROCK] = {2, 2, {170, 95, 140, 80, 115, 70, 90, 60}},
    [SOUND_CLANG] = {2, 1, {1870, 1410, 1990}},
    [SOUND_WRECK] = {4, 4, {330, 120, 260, 100, 200, 85, 150, 70, 110, 60, 80, 50}},
    [SOUND_SAUCER] = {0, 3, {620, 740, 880, 740}},
    [SOUND_SAUCER_SHOT] = {1, 1, {500, 700, 980, 1370}},
    [SOUND_PICKUP] = {3, 3, {523, 659, 784, 1047}},
    [SOUND_EXTRA_SHIP] = {5, 4, {784, 1047, 1319, 1568, 1319, 1568, 2093}},
    [SOUND_NEW_WAVE] = {3, 7, {262, 330, 392, 523}},
    [SOUND_GAME_OVER] = {5, 14, {392, 330, 262, 196, 131}},
    [SOUND_HIGH_BEAT] = {0, 5, {98}},
    [SOUND_LOW_BEAT] = {0, 5, {87}},
};

typedef struct {
    const tune_t *tune;
    int age;
} voice_t;

static voice_t voices[VOICE_COUNT];

static int priority_of(const voice_t *voice)
{
    return voice->tune ? voice->tune->priority : -1;
}

void sound_play(sound_t sound)
{
    voice_t *voice = priority_of(&voices[0]) <= priority_of(&voices[1]) ? &voices[0] : &voices[1];
    if (priority_of(voice) <= tunes[sound].priority) {
        *voice = (voice_t){&tunes[sound], 0};
    }
}

void sound_update(void)
{
    for (voice_t *voice = voices; voice < voices + VOICE_COUNT; voice++) {
        const tune_t *tune = voice->tune;
        if (!tune || voice->age++ % tune->frames_per_note) {
            continue;
        }
        float hertz = tune->hertz[(voice->age - 1) / tune->frames_per_note];
        if (hertz > 0) {
            playTone(hertz, (float)tune->frames_per_note * 1000 / SECOND);
        } else {
            voice->tune = 0;
        }
    }
}

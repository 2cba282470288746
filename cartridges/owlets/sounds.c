#include "sounds.h"

#include "wasm4.h"
#include "world.h"

enum { BEAT_FRAMES = 9, REST = 1 };

#define SLIDE(from, to) ((from) | (to) << 16)
#define FADE(frames) ((frames) << 8)

/* MIDI notes, one a beat, up to a 0. */
static const uint8_t tunes[][32] = {
    [TUNE_TITLE] = {69,   REST, 72,   76, REST, 72,   74, REST, 71,   67, REST,
                    REST, 69,   REST, 72, 76,   REST, 79, 76,   REST, 74, 69},
    [TUNE_NIGHT_WON] = {69, 73, 76, 81},
    [TUNE_DAWN] = {69, 73, 76, 81, REST, 78, 81, REST, 83, 85, REST, 83, 85, 88},
    [TUNE_DEFEAT] = {64, REST, 62, REST, 60, 59, REST, 57},
    [TUNE_NONE] = {0},
};

/* A later one takes the channel from an earlier one. */
static const struct {
    event_t event;
    uint32_t frequency;
    uint32_t duration;
    uint32_t volume;
    uint32_t flags;
} effects[] = {
    {EVENT_FLAP, SLIDE(300, 520), FADE(5), 14, TONE_NOISE},
    {EVENT_SPLASH, SLIDE(900, 250), FADE(35), 60, TONE_NOISE},
    {EVENT_BUMP, SLIDE(190, 120), FADE(6), 45, TONE_PULSE1 | TONE_MODE3},
    {EVENT_CATCH, SLIDE(1320, 1760), FADE(10), 35, TONE_PULSE1 | TONE_MODE1},
    {EVENT_HIT, SLIDE(330, 990), FADE(12), 55, TONE_PULSE1 | TONE_MODE2},
    {EVENT_HURT, SLIDE(700, 90), FADE(45), 55, TONE_PULSE1 | TONE_MODE3},
};

static tune_t current_tune = TUNE_NONE;
static int tune_frames;

void sounds_start_tune(tune_t tune)
{
    current_tune = tune;
    tune_frames = 0;
}

static void play_tune(void)
{
    uint32_t note = tunes[current_tune][tune_frames / BEAT_FRAMES];
    if (note > REST && tune_frames % BEAT_FRAMES == 0) {
        tone(note, 4 | FADE(14), 30, TONE_PULSE2 | TONE_MODE3 | TONE_NOTE_MODE);
        tone(note - 24, 6 | FADE(8), 60, TONE_TRIANGLE | TONE_NOTE_MODE);
    }
    tune_frames += note != 0;
}

void sounds_play(unsigned events)
{
    for (size_t i = 0; i < sizeof effects / sizeof *effects; i++) {
        if (events & effects[i].event) {
            tone(effects[i].frequency, effects[i].duration, effects[i].volume, effects[i].flags);
        }
    }
    if (events & EVENT_NIGHT_WON) {
        sounds_start_tune(TUNE_NIGHT_WON);
    }
    play_tune();
}

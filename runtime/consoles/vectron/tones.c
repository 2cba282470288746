#include "consoles/vectron/tones.h"

#include <math.h>

#include "consoles/vectron/trig.h"

enum {
    AMPLITUDE = 16384,
    RAMP_SAMPLES = SOUND_RATE / 500, /* long enough that starting and stopping do not click */
    LONGEST_TONE = INT32_MAX,        /* thirteen hours */
};

/* A higher tone would come out as a false lower one. */
static bool is_playable(float hertz)
{
    return fabsf(hertz) < SOUND_RATE / 2.0f;
}

void vectron_tones_start(tones_t *tones, float hertz, float milliseconds)
{
    double samples = (double)milliseconds * SOUND_RATE / 1000;
    if (!is_playable(hertz) || !(samples >= 1)) {
        return;
    }
    if (tones->count == VECTRON_MOST_TONES) {
        memmove(tones->playing, tones->playing + 1, --tones->count * sizeof(tone_t));
    }
    tones->playing[tones->count++] = (tone_t){hertz, (uint32_t)fmin(samples, LONGEST_TONE), 0};
}

void vectron_tones_finish_frame(tones_t *tones)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tones->count; i++) {
        tone_t tone = tones->playing[i];
        if (tone.played < tone.length) {
            tone.played += SOUND_SAMPLES_PER_FRAME;
            tones->playing[kept++] = tone;
        }
    }
    tones->count = kept;
}

static void add_tone(const tone_t *tone, double sum[SOUND_SAMPLES_PER_FRAME])
{
    double radians_per_sample = 2 * M_PI * tone->hertz / SOUND_RATE;
    uint32_t age = tone->played - SOUND_SAMPLES_PER_FRAME;
    for (size_t i = 0; i < SOUND_SAMPLES_PER_FRAME && age < tone->length; i++, age++) {
        uint32_t from_end = tone->length - 1 - age;
        uint32_t from_edge = age < from_end ? age : from_end;
        double gain = from_edge < RAMP_SAMPLES ? (double)from_edge / RAMP_SAMPLES : 1;
        sum[i] += AMPLITUDE * gain * vectron_sine_cosine(radians_per_sample * age).sine;
    }
}

void vectron_tones_mix(const tones_t *tones, sound_frame_t *sound)
{
    double sum[SOUND_SAMPLES_PER_FRAME] = {0};
    for (uint32_t i = 0; i < tones->count; i++) {
        if (tones->playing[i].played >= SOUND_SAMPLES_PER_FRAME) {
            add_tone(&tones->playing[i], sum);
        }
    }
    for (size_t i = 0; i < SOUND_SAMPLES_PER_FRAME; i++) {
        double level = sum[i] > INT16_MAX ? INT16_MAX : sum[i] < -INT16_MAX ? -INT16_MAX : sum[i];
        sound->samples[i][0] = sound->samples[i][1] = (int16_t)level;
    }
}

void vectron_tones_sync(tones_t *tones, archive_t *archive)
{
    archive_at_most(archive, &tones->count, VECTRON_MOST_TONES, "too many tones are playing");
    for (tone_t *tone = tones->playing; tone < tones->playing + tones->count; tone++) {
        ARCHIVE_NUMBER(archive, &tone->hertz);
        archive_require(archive, is_playable(tone->hertz), "a tone has no playable pitch");
        archive_at_most(archive, &tone->length, LONGEST_TONE, "a tone is too long");
        archive_at_most(archive, &tone->played, tone->length + SOUND_SAMPLES_PER_FRAME,
                        "a tone has played past its end");
    }
}

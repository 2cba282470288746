#include "consoles/wasm4/synth.h"

#include <math.h>

#include "consoles/wasm4/noise.h"

/* A triangle with no release gets this many more samples. */
enum { TRIANGLE_TAIL = 44 };

/* A tone's fields. Times are in samples from its start. */
typedef struct {
    double first_frequency;
    double last_frequency;
    double peak;
    double sustain;
    uint32_t attack_end;
    uint32_t decay_end;
    uint32_t sustain_end;
    uint32_t end;
    double duty;
} voice_t;

/* By multiplication alone, since pow() rounds differently from one machine to another. */
static double note_frequency(uint32_t field)
{
    enum { BENDS_PER_OCTAVE = 12 * 256, A_BELOW_NOTE_0 = -3, OCTAVES_BELOW_440 = 6 };
    int bends = ((int)(field & 255) - A_BELOW_NOTE_0) * 256 + (int)(field >> 8);
    double frequency = 440;
    double ratio = 1.0002256593050698; /* 2^(1/3072) */
    for (int rest = bends % BENDS_PER_OCTAVE; rest; rest >>= 1, ratio *= ratio) {
        frequency *= rest & 1 ? ratio : 1;
    }
    return ldexp(frequency, bends / BENDS_PER_OCTAVE - OCTAVES_BELOW_440);
}

static double field_frequency(wasm4_tone_t tone, uint32_t field)
{
    return tone.flags & WASM4_NOTE_MODE ? note_frequency(field) : field;
}

static unsigned channel_of(wasm4_tone_t tone)
{
    return tone.flags % WASM4_CHANNEL_COUNT;
}

static double amplitude(wasm4_tone_t tone, uint32_t level)
{
    return (channel_of(tone) == WASM4_TRIANGLE ? 0.25 : 0.15) * (level < 100 ? level : 100) / 100;
}

static uint32_t samples_in(wasm4_tone_t tone, unsigned field)
{
    return (tone.duration >> 8 * field & 255) * SOUND_SAMPLES_PER_FRAME;
}

static voice_t voice_of(wasm4_tone_t tone)
{
    enum { SUSTAIN, RELEASE, DECAY, ATTACK };
    static const double duties[] = {0.125, 0.25, 0.5, 0.25};
    uint32_t first = tone.frequency & 0xffff;
    uint32_t last = tone.frequency >> 16;
    uint32_t peak = tone.volume >> 8 & 255;
    voice_t voice = {.first_frequency = field_frequency(tone, first),
                     .last_frequency = field_frequency(tone, last ? last : first),
                     .peak = amplitude(tone, peak ? peak : 100),
                     .sustain = amplitude(tone, tone.volume & 255),
                     .attack_end = samples_in(tone, ATTACK),
                     .duty = duties[tone.flags >> WASM4_DUTY_SHIFT & 3]};
    voice.decay_end = voice.attack_end + samples_in(tone, DECAY);
    voice.sustain_end = voice.decay_end + samples_in(tone, SUSTAIN);
    if (channel_of(tone) == WASM4_TRIANGLE && !samples_in(tone, RELEASE)) {
        voice.sustain_end += TRIANGLE_TAIL;
    }
    voice.end = voice.sustain_end + samples_in(tone, RELEASE);
    return voice;
}

static double ramp(double from, double to, uint32_t start, uint32_t end, uint32_t time)
{
    return from + (to - from) * (time - start) / (end - start);
}

static double envelope(const voice_t *voice, uint32_t time)
{
    if (time < voice->attack_end) {
        return ramp(0, voice->peak, 0, voice->attack_end, time);
    }
    if (time < voice->decay_end) {
        return ramp(voice->peak, voice->sustain, voice->attack_end, voice->decay_end, time);
    }
    if (time < voice->sustain_end) {
        return voice->sustain;
    }
    return ramp(voice->sustain, 0, voice->sustain_end, voice->end, time);
}

/* Each edge is rounded over one sample, against aliasing. */
static double pulse_wave(double phase, double step, double duty)
{
    bool is_high = phase < duty;
    double share = is_high ? duty : 1 - duty;
    double position = (is_high ? phase : phase - duty) / share;
    double edge = step / share;
    double magnitude = 1;
    if (position < edge) {
        magnitude = 1 - (1 - position / edge) * (1 - position / edge);
    } else if (edge > 0 && position > 1 - edge) {
        magnitude = (1 - position) / edge * ((1 - position) / edge);
    }
    return is_high ? magnitude : -magnitude;
}

static double next_noise(wasm4_synth_t *synth, double frequency)
{
    double *phase = &synth->channels[WASM4_NOISE].phase;
    *phase += frequency * frequency / 1000000;
    if (*phase > 0) {
        double steps = ceil(*phase);
        *phase -= steps;
        synth->noise = wasm4_noise_advance(synth->noise, (uint32_t)steps);
        synth->noise_has_stepped = true;
    }
    return !synth->noise_has_stepped ? 0 : synth->noise & 1 ? 1 : -1;
}

static double next_wave(wasm4_synth_t *synth, unsigned index, double frequency, double duty)
{
    if (index == WASM4_NOISE) {
        return next_noise(synth, frequency);
    }
    double *phase = &synth->channels[index].phase;
    double step = frequency / SOUND_RATE;
    *phase += step;
    *phase -= *phase >= 1;
    return index == WASM4_TRIANGLE ? 2 * fabs(2 * *phase - 1) - 1 : pulse_wave(*phase, step, duty);
}

static void mix_channel(wasm4_synth_t *synth, unsigned index, double (*sums)[2])
{
    const wasm4_channel_t *channel = &synth->channels[index];
    if (channel->start_frame >= synth->frames) {
        return;
    }
    voice_t voice = voice_of(channel->tone);
    uint32_t pan = channel->tone.flags & (WASM4_PAN_LEFT | WASM4_PAN_RIGHT);
    uint64_t time = (synth->frames - 1 - channel->start_frame) * SOUND_SAMPLES_PER_FRAME;
    for (size_t i = 0; i < SOUND_SAMPLES_PER_FRAME && time < voice.end; i++, time++) {
        double frequency =
            ramp(voice.first_frequency, voice.last_frequency, 0, voice.end, (uint32_t)time);
        double sample =
            envelope(&voice, (uint32_t)time) * next_wave(synth, index, frequency, voice.duty);
        sums[i][0] += pan == WASM4_PAN_RIGHT ? 0 : sample;
        sums[i][1] += pan == WASM4_PAN_LEFT ? 0 : sample;
    }
}

void wasm4_synth_mix(wasm4_synth_t *synth, sound_frame_t *sound)
{
    double sums[SOUND_SAMPLES_PER_FRAME][2] = {0};
    for (unsigned index = 0; index < WASM4_CHANNEL_COUNT; index++) {
        mix_channel(synth, index, sums);
    }
    for (size_t i = 0; i < SOUND_SAMPLES_PER_FRAME; i++) {
        for (size_t side = 0; side < 2; side++) {
            /* A tone above the sample rate runs away. */
            double sum = sums[i][side] < -1 ? -1 : sums[i][side] > 1 ? 1 : sums[i][side];
            sound->samples[i][side] = (int16_t)(sum * INT16_MAX + (sum < 0 ? -0.5 : 0.5));
        }
    }
}

void wasm4_synth_init(wasm4_synth_t *synth)
{
    *synth = (wasm4_synth_t){.noise = 1};
}

void wasm4_synth_play(wasm4_synth_t *synth, wasm4_tone_t tone)
{
    wasm4_channel_t *channel = &synth->channels[channel_of(tone)];
    uint64_t elapsed = (synth->frames - channel->start_frame) * SOUND_SAMPLES_PER_FRAME;
    /* Notes that follow without a gap keep their phase, and so join without a click. */
    if (elapsed > voice_of(channel->tone).end) {
        channel->phase = channel_of(tone) == WASM4_TRIANGLE ? 0.25 : 0;
    }
    channel->tone = tone;
    channel->start_frame = synth->frames;
}

void wasm4_synth_end_frame(wasm4_synth_t *synth)
{
    synth->frames++;
}

void wasm4_tone_sync(wasm4_tone_t *tone, archive_t *archive)
{
    ARCHIVE_NUMBER(archive, &tone->frequency);
    ARCHIVE_NUMBER(archive, &tone->duration);
    ARCHIVE_NUMBER(archive, &tone->volume);
    ARCHIVE_NUMBER(archive, &tone->flags);
}

void wasm4_synth_sync(wasm4_synth_t *synth, archive_t *archive)
{
    ARCHIVE_NUMBER(archive, &synth->frames);
    ARCHIVE_NUMBER(archive, &synth->noise);
    archive_bool(archive, &synth->noise_has_stepped);
    for (unsigned index = 0; index < WASM4_CHANNEL_COUNT; index++) {
        wasm4_channel_t *channel = &synth->channels[index];
        wasm4_tone_sync(&channel->tone, archive);
        ARCHIVE_NUMBER(archive, &channel->start_frame);
        ARCHIVE_NUMBER(archive, &channel->phase);
        archive_require(archive, channel->start_frame <= synth->frames,
                        "a tone starts in the future");
        archive_require(archive,
                        index == WASM4_NOISE ? channel->phase >= -1 && channel->phase <= 0
                                             : channel->phase >= 0 && channel->phase < 0x1p60,
                        "a sound channel's phase is out of range");
    }
}

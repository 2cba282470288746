/* The sound channels, sample by sample. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "consoles/wasm4/noise.h"
#include "consoles/wasm4/synth.h"

enum { FRAME = SOUND_SAMPLES_PER_FRAME, PULSE_LEVEL = 4915, TRIANGLE_LEVEL = 8192, HALF_DUTY = 8 };

static wasm4_synth_t synth;
static int16_t heard[60 * FRAME];

static void listen(size_t frames)
{
    for (size_t frame = 0; frame < frames; frame++) {
        sound_frame_t sound;
        wasm4_synth_end_frame(&synth);
        wasm4_synth_mix(&synth, &sound);
        for (size_t i = 0; i < FRAME; i++) {
            heard[frame * FRAME + i] = sound.samples[i][0];
        }
    }
}

/* After a frame of silence, so that the phase is reset. */
static void hear_alone(wasm4_tone_t tone, size_t frames)
{
    wasm4_synth_init(&synth);
    listen(1);
    wasm4_synth_play(&synth, tone);
    listen(frames);
}

static int cycles_in(size_t first, size_t end)
{
    int cycles = 0;
    for (size_t i = first + 1; i < end; i++) {
        cycles += heard[i - 1] >= 0 && heard[i] < 0;
    }
    return cycles;
}

static void notes_have_their_pitch(void **state)
{
    (void)state;
    static const uint32_t fields[] = {0, 21, 60, 69, 69 | 128 << 8, 80 | 255 << 8, 108};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        hear_alone((wasm4_tone_t){fields[i], 60, 100, HALF_DUTY | WASM4_NOTE_MODE}, 60);
        double hertz = 440 * exp2(((fields[i] & 255) - 69.0 + (fields[i] >> 8) / 256.0) / 12);
        assert_true(fabs(cycles_in(0, SOUND_RATE) + synth.channels[0].phase - hertz) < 1.001);
        assert_true(fabs(remainder(synth.channels[0].phase - hertz, 1)) < 1e-6);
    }
}

static void a_slide_is_linear_in_hertz(void **state)
{
    (void)state;
    hear_alone((wasm4_tone_t){200 | 1000 << 16, 60, 100, HALF_DUTY}, 60);
    assert_int_equal(cycles_in(0, SOUND_RATE / 2), 200);
    assert_int_equal(cycles_in(SOUND_RATE / 2, SOUND_RATE), 400);
}

static void duties_are_an_eighth_a_quarter_a_half_and_a_quarter(void **state)
{
    (void)state;
    static const int eighths[] = {1, 2, 4, 2};
    for (uint32_t duty = 0; duty < 4; duty++) {
        hear_alone((wasm4_tone_t){60, 1, 100, duty << WASM4_DUTY_SHIFT}, 1);
        int high = 0;
        for (size_t i = 0; i < FRAME; i++) {
            high += heard[i] > 0;
        }
        assert_true(abs(high - FRAME * eighths[duty] / 8) <= 1);
    }
}

/* With a frequency of 0 a pulse stays high, and so shows the envelope itself. */
static void the_envelope_has_four_linear_parts(void **state)
{
    (void)state;
    hear_alone((wasm4_tone_t){0, 2 | 4 << 8 | 2 << 16 | 2 << 24, 40 | 80 << 8, 0}, 11);
    static const int percents[] = {0, 40, 80, 60, 40, 40, 40, 30, 20, 10, 0};
    for (size_t frame = 0; frame < COUNT_OF(percents); frame++) {
        assert_true(abs(heard[frame * FRAME] - PULSE_LEVEL * percents[frame] / 100) <= 1);
    }
    hear_alone((wasm4_tone_t){0, 1 | 1 << 16, 255, 0}, 3);
    assert_int_equal(heard[0], PULSE_LEVEL);
    assert_int_equal(heard[2 * FRAME - 1], PULSE_LEVEL);
    assert_int_equal(heard[(size_t)2 * FRAME], 0);
}

static void a_triangle_starts_at_zero_and_lasts_44_samples_longer(void **state)
{
    (void)state;
    hear_alone((wasm4_tone_t){441, 1, 100, WASM4_TRIANGLE}, 2);
    assert_int_equal(heard[0], -328);
    assert_int_equal(heard[24], -TRIANGLE_LEVEL);
    assert_int_equal(heard[74], TRIANGLE_LEVEL);
    assert_int_not_equal(heard[FRAME + 43], 0);
    assert_int_equal(heard[FRAME + 44], 0);
}

static void only_a_gap_resets_the_phase(void **state)
{
    (void)state;
    wasm4_tone_t tone = {100, 1, 100, 0};
    hear_alone(tone, 1);
    wasm4_synth_play(&synth, tone);
    assert_true(fabs(synth.channels[0].phase - 2.0 / 3) < 1e-9);
    listen(2);
    wasm4_synth_play(&synth, tone);
    assert_true(synth.channels[0].phase == 0);
}

static void noise_follows_its_generator(void **state)
{
    (void)state;
    static const uint32_t states[] = {0x201, 0x40825, 0x8042a16, 0x2051a4c7};
    hear_alone((wasm4_tone_t){1000, 1, 100, WASM4_NOISE}, 1);
    for (uint32_t i = 0; i < COUNT_OF(states); i++) {
        assert_int_equal(wasm4_noise_advance(1, i + 1), states[i]);
        assert_int_equal(heard[i], states[i] & 1 ? PULSE_LEVEL : -PULSE_LEVEL);
    }
    hear_alone((wasm4_tone_t){0, 1, 100, WASM4_NOISE}, 1);
    assert_int_equal(heard[100], 0);
}

static void noise_leaps_to_where_single_steps_lead(void **state)
{
    (void)state;
    uint32_t stepped = 1;
    for (uint32_t steps = 1; steps < 70000; steps++) {
        stepped = wasm4_noise_advance(stepped, 1);
        assert_int_equal(wasm4_noise_advance(1, steps), stepped);
    }
    uint32_t half = wasm4_noise_advance(1, (1u << 28) - 5);
    assert_int_equal(wasm4_noise_advance(half, (1u << 28) + 5), wasm4_noise_advance(1, 1u << 29));
}

static void the_highest_note_is_mixed_and_clipped(void **state)
{
    (void)state;
    hear_alone((wasm4_tone_t){0xffff, 10, 100, WASM4_NOISE | WASM4_NOTE_MODE}, 10);
    assert_int_equal(abs(heard[9 * FRAME + 9]), PULSE_LEVEL);
    hear_alone((wasm4_tone_t){0xffff, 10, 100, WASM4_TRIANGLE | WASM4_NOTE_MODE}, 10);
    assert_int_equal(heard[9 * FRAME + 9], INT16_MAX);
}

static bool survives_saving(wasm4_synth_t saved)
{
    buffer_t bytes = {0};
    archive_t archive = archive_saving_to(&bytes);
    wasm4_synth_sync(&saved, &archive);
    archive = archive_loading_from(buffer_bytes(&bytes));
    wasm4_synth_sync(&synth, &archive);
    buffer_free(&bytes);
    return !archive.error;
}

static void a_snapshot_resumes_a_tone_and_is_checked(void **state)
{
    (void)state;
    hear_alone((wasm4_tone_t){700 | 90 << 16, 9, 100, WASM4_NOISE}, 2);
    wasm4_synth_t saved = synth;
    listen(1);
    int16_t expected[FRAME];
    memcpy(expected, heard, sizeof expected);
    wasm4_synth_init(&synth);
    assert_true(survives_saving(saved));
    listen(1);
    assert_memory_equal(heard, expected, sizeof expected);

    static const double bad_phases[] = {NAN, INFINITY, 1e300, -2};
    for (size_t i = 0; i < COUNT_OF(bad_phases) * WASM4_CHANNEL_COUNT; i++) {
        wasm4_synth_t bad = saved;
        bad.channels[i % WASM4_CHANNEL_COUNT].phase = bad_phases[i / WASM4_CHANNEL_COUNT];
        assert_false(survives_saving(bad));
    }
    saved.channels[0].start_frame = saved.frames + 1;
    assert_false(survives_saving(saved));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_have_their_pitch),
        cmocka_unit_test(a_slide_is_linear_in_hertz),
        cmocka_unit_test(duties_are_an_eighth_a_quarter_a_half_and_a_quarter),
        cmocka_unit_test(the_envelope_has_four_linear_parts),
        cmocka_unit_test(a_triangle_starts_at_zero_and_lasts_44_samples_longer),
        cmocka_unit_test(only_a_gap_resets_the_phase),
        cmocka_unit_test(noise_follows_its_generator),
        cmocka_unit_test(noise_leaps_to_where_single_steps_lead),
        cmocka_unit_test(the_highest_note_is_mixed_and_clipped),
        cmocka_unit_test(a_snapshot_resumes_a_tone_and_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

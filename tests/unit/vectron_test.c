/* The Vectron console's geometry, rasteriser, scene and tones. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/alloc.h"
#include "base/pcg32.h"
#include "consoles/vectron/overdraw.h"
#include "consoles/vectron/pen.h"
#include "consoles/vectron/raster.h"
#include "consoles/vectron/screen.h"
#include "consoles/vectron/svg.h"
#include "consoles/vectron/tones.h"
#include "consoles/vectron/trig.h"

#define WHITE 0xFFFFFFFFu

static double between(pcg32_t *random, double low, double high)
{
    return low + (high - low) * pcg32_next(random) / UINT32_MAX;
}

static line_t random_line(pcg32_t *random, double low, double high)
{
    line_t line;
    for (int axis = 0; axis < 2; axis++) {
        line.from[axis] = between(random, low, high);
        /* Level, upright and tiny lines each take a path of their own. */
        uint32_t shape = pcg32_below(random, 4);
        line.to[axis] = shape == 0   ? line.from[axis]
                        : shape == 1 ? line.from[axis] + between(random, -0.004, 0.004)
                                     : between(random, low, high);
    }
    return line;
}

static void add(scene_t *scene, operation_t operation)
{
    vectron_scene_add(scene, &operation, 1);
}

static uint32_t pixel_at(scene_t *scene, uint32_t size, uint32_t x, uint32_t y)
{
    return vectron_scene_draw(scene, size)->pixels[y * size + x];
}

static void sine_and_cosine_agree_with_the_c_library(void **state)
{
    (void)state;
    pcg32_t random = pcg32_seeded(1, 1);
    for (int i = 0; i < 20000; i++) {
        double reach = i % 2 ? 10 : 3e6;
        double angle = (float)between(&random, -reach, reach);
        sine_cosine_t result = vectron_sine_cosine(angle);
        assert_true(fabs(result.sine - sin(angle)) < (i % 2 ? 1e-15 : 1e-9));
        assert_true(fabs(result.cosine - cos(angle)) < (i % 2 ? 1e-15 : 1e-9));
    }
    assert_true(fabs(vectron_sine_cosine(3e38).sine) <= 1);
    assert_true(isnan(vectron_sine_cosine(INFINITY).cosine));
}

static void the_stack_keeps_its_newest_entries_through_a_snapshot(void **state)
{
    (void)state;
    static pen_t pen;
    static pen_t loaded;
    vectron_pen_reset(&pen);
    for (int i = 0; i < 1500; i++) {
        vectron_pen_translate(&pen, 1, 0);
        vectron_pen_push(&pen);
    }
    buffer_t saved = {0};
    archive_t out = archive_saving_to(&saved);
    vectron_pen_sync(&pen, &out);
    archive_t in = archive_loading_from(buffer_bytes(&saved));
    vectron_pen_sync(&loaded, &in);
    assert_null(in.error);
    for (int shift = 1500; shift > 1500 - VECTRON_STACK_LIMIT; shift--) {
        assert_true(vectron_pen_pop(&loaded));
        assert_int_equal((int)loaded.transform.e, shift);
    }
    assert_false(vectron_pen_pop(&loaded));
    buffer_free(&saved);
}

static bool reaches_screen(line_t line)
{
    return vectron_line_clip(&line, AXIS_X, 0, 1) && vectron_line_clip(&line, AXIS_Y, 0, 1);
}

static void wrapping_gives_every_shift_that_reaches_the_screen(void **state)
{
    (void)state;
    pcg32_t random = pcg32_seeded(2, 1);
    for (unsigned round = 0; round < 2000; round++) {
        line_t line = random_line(&random, -4, 5);
        unsigned wrap = round % 4;
        int across = wrap & WRAP_HORIZONTAL ? 6 : 0;
        int down = wrap & WRAP_VERTICAL ? 6 : 0;
        size_t expected = 0;
        for (int x = -across; x <= across; x++) {
            for (int y = -down; y <= down; y++) {
                expected += reaches_screen((line_t){{line.from[0] + x, line.from[1] + y},
                                                    {line.to[0] + x, line.to[1] + y}});
            }
        }
        line_t copies[VECTRON_MOST_COPIES];
        size_t seen = 0;
        for (size_t count = vectron_line_wrap(&line, wrap, copies); count; count--) {
            seen += reaches_screen(copies[count - 1]);
        }
        assert_int_equal(seen, expected);
    }
}

static void lines_of_any_length_are_drawn(void **state)
{
    (void)state;
    static const double ends[] = {1e3, 1e9, 1e38, 1e300};
    for (unsigned i = 0; i < 4 * COUNT_OF(ends); i++) {
        double end = ends[i / 4];
        unsigned wrap = i % 4;
        scene_t scene = {0};
        add(&scene, (operation_t){{{-end, -end}, {end, end}}, 0x00000001, wrap});
        add(&scene, (operation_t){{{-end, 8.5 / 16}, {end, 8.5 / 16}}, WHITE, wrap});
        assert_int_equal(pixel_at(&scene, 16, 3, 8), 0xFFFFFF);
        assert_int_equal(pixel_at(&scene, 16, 3, 7), 0);
        vectron_scene_free(&scene);
    }
}

static double coverage_at(line_t line, uint32_t size, uint32_t column, uint32_t row)
{
    double x = (column + 0.5) / size - line.from[0];
    double y = (row + 0.5) / size - line.from[1];
    double dx = line.to[0] - line.from[0];
    double dy = line.to[1] - line.from[1];
    double along =
        dx != 0 || dy != 0 ? fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1) : 0;
    double distance = sqrt(pow(x - along * dx, 2) + pow(y - along * dy, 2)) * size;
    return fmin(fmax(fmax(size / 512.0, 1) / 2 + 0.5 - distance, 0), 1);
}

static void lines_match_a_plain_rasteriser(void **state)
{
    (void)state;
    pcg32_t random = pcg32_seeded(3, 1);
    for (int round = 0; round < 400; round++) {
        uint32_t size =
            round % 50 ? 16 + pcg32_below(&random, 60) : 700 + pcg32_below(&random, 600);
        line_t line = random_line(&random, -0.2, 1.2);
        scene_t scene = {0};
        add(&scene, (operation_t){line, WHITE, WRAP_NONE});
        const uint32_t *pixel = vectron_scene_draw(&scene, size)->pixels;
        double worst = 0;
        for (uint32_t i = 0; i < size * size; i++) {
            double level = 255 * coverage_at(line, size, i % size, i / size);
            worst = fmax(worst, fabs(level - (pixel[i] & 255)));
        }
        assert_true(worst <= 2);
        vectron_scene_free(&scene);
    }
}

static void faint_clears_blend_and_leave_no_ghost(void **state)
{
    (void)state;
    scene_t scene = {0};
    add(&scene, (operation_t){.colour = 0xFF00FFFF, .kind = OPERATION_CLEAR});
    add(&scene, (operation_t){.colour = 0x00FFFF80, .kind = OPERATION_CLEAR});
    assert_int_equal(pixel_at(&scene, 17, 0, 0), 0x7F80FF);
    assert_int_equal(pixel_at(&scene, 17, 16, 16), 0x7F80FF);
    for (int frame = 0; frame < 255; frame++) {
        add(&scene, (operation_t){.colour = 0x10203001, .kind = OPERATION_CLEAR});
        vectron_scene_draw(&scene, 17);
    }
    assert_int_equal(pixel_at(&scene, 17, 5, 5), 0x102030);
    assert_int_equal(pixel_at(&scene, 18, 5, 5), 0x102030);
    vectron_scene_free(&scene);
}

/* Returns the part of the strokes that were drawn, having checked that no pixel shows it. */
static double draw_both_ways(const operation_t *operations, size_t count, uint32_t size)
{
    canvas_t whole = {0};
    canvas_t quick = {0};
    canvas_resize(&whole, size, size);
    for (uint32_t i = 0; i < size * size; i++) {
        whole.pixels[i] = i * 2654435761u >> 8;
    }
    canvas_copy(&quick, &whole);
    size_t all = vectron_raster_draw(&whole, operations, count, NULL);
    size_t drawn = vectron_draw_what_shows(&quick, operations, count);
    assert_memory_equal(quick.pixels, whole.pixels, sizeof *whole.pixels * size * size);
    canvas_free(&whole);
    canvas_free(&quick);
    return (double)drawn / (double)all;
}

static void lines_that_crowd_any_part_of_the_screen_are_mostly_left_out(void **state)
{
    (void)state;
    const struct {
        double run, rise, spread;
        uint32_t varied_colour_bits;
    } crowds[] = {
        {1000, 0, 0, 0},
        {1000, 0, 0, 0xFFFFFFFF},
        {1000, 0, 0, 0x00FF0000},
        {0, 1000, 0, 0},
        {1000, 1000, 0, 0},
        {1000, 500, 0, 0xFFFFFF00},
        {1000, 0, 0.0001, 0},
        {1000, 0, 0.1, 0},
        {1000, 0, 0.1, 0xFFFFFF00},
        {1000, 0, 700, 0xFFFFFFFF},
    };
    static operation_t lines[600];
    for (size_t kind = 0; kind < COUNT_OF(crowds); kind++) {
        pcg32_t random = pcg32_seeded(4, kind);
        for (size_t i = 0; i < COUNT_OF(lines); i++) {
            double rise = crowds[kind].rise + between(&random, 0, crowds[kind].spread);
            uint32_t colour = WHITE ^ (pcg32_next(&random) & crowds[kind].varied_colour_bits);
            lines[i] = (operation_t){
                {{0.3, 0.31}, {0.3 + crowds[kind].run, 0.31 + rise}}, colour, WRAP_BOTH};
        }
        assert_in_range(100 * draw_both_ways(lines, COUNT_OF(lines), 16), 0, 10);
    }
}

/* A few tracks and colours in a random order, with clears among them. */
static void leaving_lines_out_never_changes_a_pixel(void **state)
{
    (void)state;
    static operation_t operations[800];
    for (uint64_t seed = 0; seed < 60; seed++) {
        pcg32_t random = pcg32_seeded(seed, 2);
        line_t tracks[3];
        uint32_t colours[COUNT_OF(tracks)];
        for (size_t i = 0; i < COUNT_OF(tracks); i++) {
            tracks[i] = random_line(&random, 0, 1);
            for (int axis = 0; axis < 2; axis++) {
                tracks[i].to[axis] = tracks[i].from[axis] + 12.0 * pcg32_below(&random, 3);
            }
            colours[i] = pcg32_next(&random) | (seed % 2 ? 0xFF0000FF : 0);
        }
        double jitter = ldexp(seed % 5 != 0, -2 - (int)pcg32_below(&random, 16));
        uint32_t run_length = 1u << pcg32_below(&random, 8);
        uint32_t colour = colours[0];
        for (size_t i = 0; i < COUNT_OF(operations); i++) {
            if (!pcg32_below(&random, run_length)) {
                colour =
                    colours[pcg32_below(&random, 3)] ^ (seed % 3 ? 0 : pcg32_below(&random, 256));
            }
            operations[i] = (operation_t){tracks[pcg32_below(&random, 3)], colour,
                                          seed % 4 ? WRAP_BOTH : pcg32_below(&random, 4)};
            operations[i].line.from[AXIS_X] += between(&random, 0, jitter);
            operations[i].line.to[AXIS_Y] += between(&random, 0, jitter);
            if (!pcg32_below(&random, 300)) {
                operations[i] = (operation_t){.colour = colour & ~0xF0u, .kind = OPERATION_CLEAR};
            }
        }
        draw_both_ways(operations, COUNT_OF(operations), 16 + pcg32_below(&random, 16));
    }
}

static const operation_t top_line = {{{0, 0.5 / 16}, {1, 0.5 / 16}}, WHITE, WRAP_NONE};
static const operation_t middle_dot = {{{0.5, 0.5}, {0.5, 0.5}}, WHITE, WRAP_NONE};

static void draw_frame(screen_t *screen, operation_t first, size_t dots)
{
    vectron_screen_add(screen, first);
    while (dots--) {
        vectron_screen_add(screen, middle_dot);
    }
}

static void the_picture_outlasts_the_operations_that_are_kept(void **state)
{
    (void)state;
    screen_t screen = {.scene.picture_size = 16};
    draw_frame(&screen, top_line, (size_t)3 * VECTRON_SCENE_LIMIT);
    vectron_screen_finish_frame(&screen);
    assert_int_equal(screen.scene.count, VECTRON_SCENE_LIMIT);
    assert_int_equal(pixel_at(&screen.scene, 16, 3, 0), 0xFFFFFF);
    assert_int_equal(pixel_at(&screen.scene, 32, 3, 0), 0);
    vectron_screen_free(&screen);
}

static void nothing_is_rasterised_unless_a_picture_is_expected(void **state)
{
    (void)state;
    screen_t screen = {0};
    draw_frame(&screen, top_line, (size_t)3 * VECTRON_SCENE_LIMIT);
    vectron_screen_finish_frame(&screen);
    assert_null(screen.scene.picture.pixels);
    vectron_screen_free(&screen);
}

static void an_abandoned_frame_leaves_no_mark(void **state)
{
    (void)state;
    for (size_t dots = 1; dots < (size_t)4 * VECTRON_SCENE_LIMIT; dots *= 400) {
        screen_t screen = {.scene.picture_size = 16};
        draw_frame(&screen, top_line, 0);
        vectron_screen_finish_frame(&screen);
        draw_frame(&screen, (operation_t){.colour = 0xFF0000FF, .kind = OPERATION_CLEAR}, dots);
        vectron_screen_abandon_frame(&screen);
        assert_int_equal(pixel_at(&screen.scene, 16, 3, 0), 0xFFFFFF);
        assert_int_equal(pixel_at(&screen.scene, 16, 8, 8), 0);
        vectron_screen_free(&screen);
    }
}

static void a_scene_with_any_byte_changed_is_refused_or_drawn(void **state)
{
    (void)state;
    scene_t scene = {0};
    add(&scene, (operation_t){{{0.1, 1.2}, {1.3, 0.4}}, WHITE, WRAP_BOTH});
    buffer_t saved = {0};
    archive_t out = archive_saving_to(&saved);
    vectron_scene_sync(&scene, &out);
    size_t refusals = 0;
    for (size_t bit = 0; bit < 8 * saved.size; bit++) {
        saved.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        archive_t in = archive_loading_from(buffer_bytes(&saved));
        vectron_scene_sync(&scene, &in);
        refusals += in.error != NULL;
        assert_true(in.error || vectron_scene_draw(&scene, 16)->width == 16);
        saved.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    /* The top of the background, the count, the kind, and the two ends that become NaN. */
    assert_int_equal(refusals, 8 + 31 + 30 + 2);
    buffer_free(&saved);
    vectron_scene_free(&scene);
}

typedef struct {
    int peak;
    int largest_step;
    int rising_crossings;
    int last_heard;
} heard_t;

static heard_t listen(tones_t *tones, int frames)
{
    heard_t heard = {0};
    int before = 0;
    for (int frame = 0; frame < frames; frame++) {
        sound_frame_t sound;
        vectron_tones_finish_frame(tones);
        vectron_tones_mix(tones, &sound);
        for (int i = 0; i < SOUND_SAMPLES_PER_FRAME; i++) {
            int level = sound.samples[i][0];
            heard.peak = level > heard.peak ? level : heard.peak;
            heard.largest_step = (int)fmax(heard.largest_step, abs(level - before));
            heard.rising_crossings += before <= 0 && level > 0;
            heard.last_heard = level ? frame * SOUND_SAMPLES_PER_FRAME + i : heard.last_heard;
            before = level;
        }
    }
    return heard;
}

static void a_tone_has_its_pitch_and_length_and_no_click(void **state)
{
    (void)state;
    tones_t tones = {0};
    vectron_tones_start(&tones, 100, 502.5f); /* it would end on a crest */
    heard_t heard = listen(&tones, 40);
    assert_int_equal(heard.rising_crossings, 51);
    assert_in_range(heard.peak, 16380, 16384);
    assert_in_range(heard.last_heard, 22155, 22160);
    assert_in_range(heard.largest_step, 200, 400);
    assert_int_equal(tones.count, 0);
}

static void a_sum_of_tones_never_wraps_around(void **state)
{
    (void)state;
    tones_t tones = {0};
    for (int i = 0; i < 2 * VECTRON_MOST_TONES; i++) {
        vectron_tones_start(&tones, 20, INFINITY);
    }
    heard_t heard = listen(&tones, 30);
    assert_int_equal(heard.peak, INT16_MAX);
    assert_int_equal(heard.rising_crossings, 10);
}

static void tones_that_cannot_sound_are_dropped(void **state)
{
    (void)state;
    static const float tones_asked[][2] = {{NAN, 9}, {INFINITY, 9}, {30000, 9}, {9, NAN}, {9, -1}};
    tones_t tones = {0};
    for (size_t i = 0; i < COUNT_OF(tones_asked); i++) {
        vectron_tones_start(&tones, tones_asked[i][0], tones_asked[i][1]);
    }
    assert_int_equal(tones.count, 0);
}

static void an_svg_of_many_wrapped_lines_keeps_the_newest(void **state)
{
    (void)state;
    enum { LINES = 2000, KEPT = VECTRON_SVG_LIMIT / VECTRON_MOST_COPIES };
    scene_t scene = {0};
    add(&scene, (operation_t){.colour = 0xFF000080, .kind = OPERATION_CLEAR});
    for (uint32_t i = 0; i < LINES; i++) {
        uint32_t colour = i < LINES - KEPT ? 0x111111FF : WHITE;
        add(&scene, (operation_t){{{0, 0.5}, {1000, 0.5}}, colour, WRAP_HORIZONTAL});
    }
    buffer_t svg = {0};
    vectron_svg_write(&scene, 512, &svg);
    size_t lines = 0;
    for (size_t i = 1; i < svg.size; i++) {
        lines += svg.data[i - 1] == '<' && svg.data[i] == 'l';
    }
    assert_int_equal(lines, VECTRON_SVG_LIMIT);
    assert_null(strstr(buffer_text(&svg), "#111111"));
    assert_non_null(strstr(buffer_text(&svg), "fill=\"#800000\"/>"));
    assert_non_null(strstr(buffer_text(&svg), "The oldest 977 operations are left out"));
    buffer_free(&svg);
    vectron_scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_the_c_library),
        cmocka_unit_test(the_stack_keeps_its_newest_entries_through_a_snapshot),
        cmocka_unit_test(wrapping_gives_every_shift_that_reaches_the_screen),
        cmocka_unit_test(lines_of_any_length_are_drawn),
        cmocka_unit_test(lines_match_a_plain_rasteriser),
        cmocka_unit_test(faint_clears_blend_and_leave_no_ghost),
        cmocka_unit_test(lines_that_crowd_any_part_of_the_screen_are_mostly_left_out),
        cmocka_unit_test(leaving_lines_out_never_changes_a_pixel),
        cmocka_unit_test(the_picture_outlasts_the_operations_that_are_kept),
        cmocka_unit_test(nothing_is_rasterised_unless_a_picture_is_expected),
        cmocka_unit_test(an_svg_of_many_wrapped_lines_keeps_the_newest),
        cmocka_unit_test(an_abandoned_frame_leaves_no_mark),
        cmocka_unit_test(a_scene_with_any_byte_changed_is_refused_or_drawn),
        cmocka_unit_test(a_tone_has_its_pitch_and_length_and_no_click),
        cmocka_unit_test(a_sum_of_tones_never_wraps_around),
        cmocka_unit_test(tones_that_cannot_sound_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <gif_lib.h>

#include "base/pcg32.h"
#include "media/gif_file.h"
#include "system/folders.h"

enum { SIDE = 32, AREA = SIDE * SIDE, MOST_PICTURES = 64 };

typedef struct {
    int count;
    int delays[MOST_PICTURES];
    uint32_t pictures[MOST_PICTURES][AREA];
} viewing_t;

static char *folder;
static char *path;
static canvas_t canvas;
static viewing_t seen;
static problem_t problem;

static int set_up(void **state)
{
    (void)state;
    folder = os_make_temporary_folder(NULL, &problem);
    path = alloc_format("%s/out.gif", folder);
    canvas_resize(&canvas, SIDE, SIDE);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    canvas_free(&canvas);
    os_remove_tree(folder);
    free(path);
    free(folder);
    return 0;
}

static void paint(uint32_t *picture, const SavedImage *image, int transparent)
{
    const GifImageDesc *area = &image->ImageDesc;
    for (int i = 0; i < area->Width * area->Height; i++) {
        GifColorType colour = area->ColorMap->Colors[image->RasterBits[i]];
        if (image->RasterBits[i] != transparent) {
            picture[(area->Top + i / area->Width) * SIDE + area->Left + i % area->Width] =
                (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
        }
    }
}

static void close_and_view(gif_file_t *file)
{
    assert_true(gif_file_close(file, &problem));
    GifFileType *gif = DGifOpenFileName(path, NULL);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_true(gif->SWidth == SIDE && gif->SHeight == SIDE);
    assert_in_range(gif->ImageCount, 1, MOST_PICTURES);
    uint32_t picture[AREA];
    memset(picture, 0xFF, sizeof picture);
    for (seen.count = 0; seen.count < gif->ImageCount; seen.count++) {
        GraphicsControlBlock control;
        assert_int_equal(DGifSavedExtensionToGCB(gif, seen.count, &control), GIF_OK);
        paint(picture, &gif->SavedImages[seen.count], control.TransparentColor);
        memcpy(seen.pictures[seen.count], picture, sizeof picture);
        seen.delays[seen.count] = control.DelayTime;
    }
    DGifCloseFile(gif, NULL);
}

static void add(gif_file_t *file, bool is_last)
{
    if (gif_file_add_frame(file) || is_last) {
        gif_file_show(file, &canvas);
    }
}

static void holds_every_second_frame_and_the_last_at_the_games_speed(void **state)
{
    (void)state;
    static uint32_t frames[60][AREA];
    pcg32_t random = pcg32_seeded(1, 1);
    gif_file_t *file = gif_file_open(path);
    for (size_t frame = 0; frame < COUNT_OF(frames); frame++) {
        canvas_fill(&canvas, (int)pcg32_below(&random, SIDE), (int)pcg32_below(&random, SIDE), 5, 3,
                    pcg32_below(&random, 1 << 24));
        memcpy(frames[frame], canvas.pixels, sizeof frames[frame]);
        add(file, frame + 1 == COUNT_OF(frames));
    }
    close_and_view(file);
    assert_int_equal(seen.count, 31);
    int total = 0;
    for (int i = 0; i < seen.count; i++) {
        assert_memory_equal(seen.pictures[i], frames[i < 30 ? 2 * i : 59], sizeof frames[0]);
        assert_in_range(seen.delays[i], 2, 4);
        total += seen.delays[i];
    }
    assert_int_equal(total, 100);
}

static void a_still_picture_is_stored_again_only_when_its_delay_would_overflow(void **state)
{
    (void)state;
    gif_file_t *file = gif_file_open(path);
    for (int frame = 0; frame < 700 * 60; frame++) {
        add(file, false);
    }
    close_and_view(file);
    assert_int_equal(seen.count, 2);
    assert_int_equal(seen.delays[0] + seen.delays[1], 70000);
    assert_memory_equal(seen.pictures[1], canvas.pixels, sizeof seen.pictures[1]);
}

static void colours_are_exact_up_to_255_and_close_beyond(void **state)
{
    (void)state;
    const uint32_t counts[] = {255, 256, AREA};
    for (size_t run = 0; run < COUNT_OF(counts); run++) {
        for (uint32_t i = 0; i < AREA; i++) {
            canvas.pixels[i] = i % counts[run] * 2654435761u >> 8;
        }
        gif_file_t *file = gif_file_open(path);
        add(file, true);
        close_and_view(file);
        for (int i = 0; i < AREA * 3; i++) {
            int shift = i % 3 * 8;
            int error = (int)(seen.pictures[0][i / 3] >> shift & 255) -
                        (int)(canvas.pixels[i / 3] >> shift & 255);
            assert_in_range(abs(error), 0, run ? 51 : 0);
        }
    }
}

static void a_background_stays_exact_among_too_many_colours(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < AREA; i++) {
        canvas.pixels[i] = i % 3 ? i * 2654435761u >> 8 : 0x04050C;
    }
    gif_file_t *file = gif_file_open(path);
    add(file, true);
    close_and_view(file);
    assert_int_equal(seen.pictures[0][0], 0x04050C);
}

static void a_screen_that_changes_size_is_stretched(void **state)
{
    (void)state;
    gif_file_t *file = gif_file_open(path);
    add(file, true);
    canvas_resize(&canvas, 2, 1);
    canvas.pixels[1] = 0x123456;
    add(file, true);
    close_and_view(file);
    assert_int_equal(seen.count, 2);
    for (int i = 0; i < AREA; i++) {
        assert_int_equal(seen.pictures[1][i], i % SIDE < SIDE / 2 ? 0 : 0x123456);
    }
}

static void nothing_is_written_without_a_frame(void **state)
{
    (void)state;
    assert_false(gif_file_close(gif_file_open(path), &problem));
    assert_int_equal(problem.status, STATUS_BAD_INPUT);
    assert_false(os_file_info(path, NULL));
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(holds_every_second_frame_and_the_last_at_the_games_speed),
        TEST(a_still_picture_is_stored_again_only_when_its_delay_would_overflow),
        TEST(colours_are_exact_up_to_255_and_close_beyond),
        TEST(a_background_stays_exact_among_too_many_colours),
        TEST(a_screen_that_changes_size_is_stretched),
        TEST(nothing_is_written_without_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

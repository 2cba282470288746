/* The tuned drawing calls against known pictures, and against the reference on random calls. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/pcg32.h"
#include "consoles/wasm4/font_file.h"
#include "wasm4_draw/reference.h"

enum { CALLS = 20000, SCREEN_END = WASM4_FRAMEBUFFER + WASM4_FRAMEBUFFER_SIZE };

typedef void shape_t(uint8_t *memory, int32_t a, int32_t b, int32_t c, int32_t d);

static uint8_t tuned[WASM4_MEMORY_SIZE];
static uint8_t plain[WASM4_MEMORY_SIZE];
static uint8_t backdrop[WASM4_FRAMEBUFFER_SIZE];
static pcg32_t generator;

static int32_t between(int64_t low, int64_t high)
{
    return (int32_t)(low + pcg32_below(&generator, (uint64_t)(high - low + 1)));
}

/* Mostly near the screen, sometimes anywhere, and sometimes at the ends of the range. */
static int32_t any_number(void)
{
    switch (between(0, 15)) {
    case 0:
        return between(INT32_MIN, INT32_MAX);
    case 1:
        return between(0, 1) ? between(INT32_MIN, INT32_MIN + 200)
                             : between(INT32_MAX - 200, INT32_MAX);
    case 2:
    case 3:
    case 4:
        return between(-3, 12);
    default:
        return between(-40, 200);
    }
}

static void fill_at_random(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)pcg32_next(&generator);
    }
}

static int start_random_run(void **state)
{
    (void)state;
    generator = pcg32_seeded(4, 0);
    fill_at_random(backdrop, sizeof backdrop);
    fill_at_random(tuned, sizeof tuned);
    memcpy(plain, tuned, sizeof plain);
    return 0;
}

/* A busy backdrop shows pixels that are wrongly painted as well as those wrongly left. */
static void begin_call(void)
{
    memcpy(tuned + WASM4_FRAMEBUFFER, backdrop, sizeof backdrop);
    store_u16(tuned + WASM4_DRAW_COLORS,
              (uint16_t)(pcg32_next(&generator) & (between(0, 1) ? 0xffff : 0x3333)));
    memcpy(plain, tuned, SCREEN_END);
}

static bool memories_agree(void)
{
    return !memcmp(tuned, plain, SCREEN_END + 64);
}

static void compare_shape(shape_t *shape, shape_t *reference, int32_t a, int32_t b, int32_t c,
                          int32_t d)
{
    begin_call();
    shape(tuned, a, b, c, d);
    reference(plain, a, b, c, d);
    if (!memories_agree()) {
        fail_msg("differs for (%d, %d, %d, %d) in colours %04x", a, b, c, d,
                 load_u16(plain + WASM4_DRAW_COLORS));
    }
}

static void expect_picture(shape_t *shape, const int32_t *numbers, uint16_t colours,
                           const char *rows)
{
    memset(tuned, 0, sizeof tuned);
    store_u16(tuned + WASM4_DRAW_COLORS, colours);
    shape(tuned, numbers[0], numbers[1], numbers[2], numbers[3]);
    char seen[64] = "";
    for (int i = 0, x = 0, y = 0; rows[i]; i++) {
        seen[i] = (char)(rows[i] == ' ' ? ' ' : '0' + reference_pixel(tuned, x, y));
        x = rows[i] == ' ' ? 0 : x + 1;
        y += rows[i] == ' ';
    }
    assert_string_equal(seen, rows);
}

static void shapes_match_known_pictures(void **state)
{
    (void)state;
    expect_picture(wasm4_oval, (int32_t[]){0, 0, 7, 4}, 0x32, "0222220 2111112 2111112 0222220");
    expect_picture(wasm4_oval, (int32_t[]){0, 0, 5, 5}, 0x02, "03330 31113 31113 31113 03330");
    expect_picture(wasm4_oval, (int32_t[]){0, 0, 5, 5}, 0xf2, "00000 00000 00000");
    expect_picture(wasm4_oval, (int32_t[]){1, 1, 0, 0}, 0x32, "000 220 220 000");
    expect_picture(wasm4_rect, (int32_t[]){2, 0, 0, 2}, 0x32, "0220 0220 0000");
    expect_picture(wasm4_rect, (int32_t[]){0, 0, 3, 3}, 0x76, "2220 2120 2220 0000");
    expect_picture(wasm4_line, (int32_t[]){0, 0, 4, 1}, 0x32, "11100 00011");
    expect_picture(wasm4_line, (int32_t[]){4, 0, 0, 1}, 0x32, "00111 11000");
}

static void the_largest_shapes_are_drawn_in_place(void **state)
{
    (void)state;
    expect_picture(wasm4_line, (int32_t[]){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}, 0x32,
                   "100 010 001");
    expect_picture(wasm4_rect, (int32_t[]){1, 1, INT32_MAX, INT32_MAX}, 0x32, "000 022 021");
    /* The middle of the top, the middle of the left side, and the centre. */
    expect_picture(wasm4_oval, (int32_t[]){INT32_MIN / 2, 1, INT32_MAX, INT32_MAX}, 0x32,
                   "000 222 111");
    expect_picture(wasm4_oval, (int32_t[]){1, INT32_MIN / 2, INT32_MAX, INT32_MAX}, 0x32,
                   "021 021 021");
    expect_picture(wasm4_oval, (int32_t[]){INT32_MIN / 2, INT32_MIN / 2, INT32_MAX, INT32_MAX},
                   0x32, "111 111 111");
}

static void straight_lines_match_the_reference(void **state)
{
    (void)state;
    for (int i = 0; i < CALLS; i++) {
        int32_t x = any_number();
        int32_t y = any_number();
        int32_t length = any_number();
        begin_call();
        (i % 2 ? wasm4_hline : wasm4_vline)(tuned, x, y, length);
        (i % 2 ? reference_hline : reference_vline)(plain, x, y, length);
        if (!memories_agree()) {
            fail_msg("%cline differs for (%d, %d, %d)", i % 2 ? 'h' : 'v', x, y, length);
        }
    }
}

static void compare_on_any_numbers(shape_t *shape, shape_t *reference)
{
    for (int i = 0; i < CALLS; i++) {
        int32_t a = any_number();
        int32_t b = any_number();
        int32_t c = any_number();
        compare_shape(shape, reference, a, b, c, any_number());
    }
}

static void rectangles_match_the_reference(void **state)
{
    (void)state;
    compare_on_any_numbers(wasm4_rect, reference_rect);
    compare_shape(wasm4_rect, reference_rect, 0, 3, 160, 9);
}

static void lines_match_the_reference(void **state)
{
    (void)state;
    compare_on_any_numbers(wasm4_line, reference_line);
    for (int i = 0; i < CALLS / 4; i++) {
        int32_t x = between(-INT32_MAX + 200, INT32_MAX - 200);
        int32_t y = between(-INT32_MAX + 200, INT32_MAX - 200);
        compare_shape(wasm4_line, reference_line, x, y, 160 - x, 160 - y);
        x = any_number();
        y = any_number();
        compare_shape(wasm4_line, reference_line, x, y, x, y);
    }
}

static int32_t oval_size(int most_bits)
{
    int32_t size = between(0, 1 << between(1, most_bits));
    return between(0, 7) ? size : -size;
}

/* Placed so that a random point of the outline is on the screen. */
static void compare_oval(int most_bits)
{
    int32_t width = oval_size(most_bits);
    int32_t height = oval_size(most_bits);
    double t = between(-1000, 1000) / 1000.0;
    double across = (1 - t * t) / (1 + t * t) * (between(0, 1) ? 1 : -1);
    double down = 2 * t / (1 + t * t);
    int32_t x = between(-5, 165) - (int32_t)(width * (1 + across) / 2);
    int32_t y = between(-5, 165) - (int32_t)(height * (1 + down) / 2);
    compare_shape(wasm4_oval, reference_oval, x, y, width, height);
}

static void ovals_match_the_reference(void **state)
{
    (void)state;
    for (int32_t width = -6; width <= 24; width++) {
        for (int32_t height = -24; height <= 24; height++) {
            compare_shape(wasm4_oval, reference_oval, 30, 30, width, height);
            compare_shape(wasm4_oval, reference_oval, 30, 3 - abs(height), width, height);
        }
    }
    for (int i = 0; i < CALLS / 2; i++) {
        compare_oval(i % 100 ? 10 : 18);
    }
}

static uint32_t sprite_address(void)
{
    switch (between(0, 7)) {
    case 0:
        return (uint32_t)between(0, SCREEN_END);
    case 1:
        return (uint32_t)between(WASM4_MEMORY_SIZE - 100, WASM4_MEMORY_SIZE);
    default:
        return (uint32_t)between(SCREEN_END, WASM4_MEMORY_SIZE);
    }
}

static void sprites_match_the_reference(void **state)
{
    (void)state;
    for (int i = 0; i < CALLS; i++) {
        wasm4_blit_t blit = {.address = sprite_address()};
        int32_t *fields[] = {&blit.x,        &blit.y,        &blit.width, &blit.height,
                             &blit.source_x, &blit.source_y, &blit.stride};
        for (size_t field = 0; field < COUNT_OF(fields); field++) {
            *fields[field] =
                i % 2 ? any_number() : between(field < 2 ? -20 : 0, field < 2 ? 165 : 34);
        }
        blit.flags = pcg32_next(&generator);
        begin_call();
        wasm4_blit(tuned, &blit);
        reference_blit(plain, &blit);
        if (!memories_agree()) {
            fail_msg("differs for (%u, %d, %d, %d, %d, %d, %d, %d, %u)", blit.address, blit.x,
                     blit.y, blit.width, blit.height, blit.source_x, blit.source_y, blit.stride,
                     blit.flags & 15);
        }
    }
}

static void text_matches_the_reference(void **state)
{
    (void)state;
    uint8_t raw_font[WASM4_RAW_FONT_SIZE];
    fill_at_random(raw_font, sizeof raw_font);
    wasm4_font_t font;
    wasm4_font_prepare(&font, (bytes_t){raw_font, sizeof raw_font});
    for (int i = 0; i < CALLS; i++) {
        size_t code_size = (size_t)between(1, 2);
        size_t size = (size_t)between(0, 60);
        /* Sometimes the text lies in the framebuffer, where drawing may change it. */
        size_t at = i % 8 ? SCREEN_END : (size_t)between(WASM4_FRAMEBUFFER, SCREEN_END);
        for (size_t j = 0; j < size; j += code_size) {
            uint16_t code = (uint16_t)(between(0, 7) ? between(0, 270) : '\n');
            store_u16(tuned + SCREEN_END + j, code);
            store_u16(plain + SCREEN_END + j, code);
        }
        int32_t x = any_number();
        int32_t y = any_number();
        begin_call();
        wasm4_text(tuned, &font, (bytes_t){tuned + at, size}, code_size, x, y);
        reference_text(plain, raw_font, (bytes_t){plain + at, size}, code_size, x, y);
        if (!memories_agree()) {
            fail_msg("call %d differs, at (%d, %d)", i, x, y);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_match_known_pictures),
        cmocka_unit_test(the_largest_shapes_are_drawn_in_place),
        cmocka_unit_test_setup(straight_lines_match_the_reference, start_random_run),
        cmocka_unit_test_setup(rectangles_match_the_reference, start_random_run),
        cmocka_unit_test_setup(lines_match_the_reference, start_random_run),
        cmocka_unit_test_setup(ovals_match_the_reference, start_random_run),
        cmocka_unit_test_setup(sprites_match_the_reference, start_random_run),
        cmocka_unit_test_setup(text_matches_the_reference, start_random_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

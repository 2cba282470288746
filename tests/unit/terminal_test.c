#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/pcg32.h"
#include "consoles/grid/font.h"
#include "player/terminal/painter.h"
#include "player/terminal/typing.h"
#include "timeline/tokens.h"

/* Each piece arrives in a frame of its own. `expected` has the frames on which something changed.
 */
static void assert_typed(const char *first, const char *second, const char *expected)
{
    typing_t typing = {0};
    buffer_t seen = {0};
    controls_t before = {0};
    for (int frame = 0; frame < 20; frame++) {
        typing_add(&typing, bytes_of_text(frame == 0 ? first : frame == 1 ? second : ""));
        controls_t controls = typing_next_frame(&typing);
        size_t size = seen.size;
        tokens_format(&controls, &before, &seen);
        buffer_add_text(&seen, seen.size > size ? ";" : "");
        before = controls;
    }
    assert_string_equal(buffer_text(&seen), expected);
    buffer_free(&seen);
    typing_free(&typing);
}

static void keys_come_one_a_frame(void **state)
{
    (void)state;
    assert_typed("aZ7", "\r", " key=a; shift key=z; key=7; key=enter;");
    assert_typed(">/+\x01", "", " shift key=period; key=slash; key=add; ctrl key=a;");
    assert_typed("\033[A\033OD\033[1;6C", "", " key=up; key=left; shift ctrl key=right;");
    assert_typed("\033[5~\033[15~\033[[E\033Ot", "", " key=pageup; key=f5; key=f5; key=numpad4;");
}

static void escape_is_told_from_sequences_and_alt(void **state)
{
    (void)state;
    assert_typed("\033", "", " key=escape;");
    assert_typed("\033", "[B", " key=down;");
    assert_typed("\033[1;", "2H", " shift key=home;");
    assert_typed("\033", "n", " key=escape; key=n;");
    assert_typed("\033n", "", " alt key=n;");
    assert_typed("\033\033[A", "", " key=escape; key=up;");
    assert_typed("\033O", "", " shift alt key=o;");
    assert_typed("é\033[?1;2c\033[99~\033[1\rx", "", " key=enter; key=x;");
}

static void a_click_follows_its_move(void **state)
{
    (void)state;
    assert_typed("\033[<35;2;2M\033[<35;3;4M\033[<0;11;6M\033[<0;11;6m", "\033[<18;11;6M",
                 " mouse=10,5; lmb; rmb ctrl;");
    assert_typed("\033[<64;1;1M", "", " mouse=0,0;");
}

static void any_bytes_are_used_up(void **state)
{
    (void)state;
    static const char alphabet[] = "\033\033[[O<;;09M~A\r\xff";
    pcg32_t generator = pcg32_seeded(1, 0);
    typing_t typing = {0};
    for (int round = 0; round < 500; round++) {
        uint8_t bytes[40];
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)alphabet[pcg32_below(&generator, sizeof alphabet)];
        }
        typing_add(&typing, (bytes_t){bytes, sizeof bytes});
        for (size_t frame = 0; frame < 2 * sizeof bytes; frame++) {
            typing_next_frame(&typing);
        }
        assert_int_equal(typing.used, typing.bytes.size);
    }
    typing_free(&typing);
}

static void only_changes_are_painted(void **state)
{
    (void)state;
    uint8_t characters[] = {27, 'b', 0, 179};
    const uint32_t ink[] = {0x010203, 0x010203, 0x010203, 0xFF0000};
    const uint32_t paper[4] = {0};
    cell_screen_t screen = {2, 2, characters, ink, paper};
    painter_t painter = {0};
    buffer_t out = {0};
    painter_paint(&painter, screen, grid_code_points, (os_terminal_size_t){2, 2}, &out);
    assert_string_equal(buffer_text(&out), "\033[0m\033[2J\033[1;1H\033[38;2;1;2;3m\033[48;2;0;0;0m"
                                           "←b\033[2;1H \033[38;2;255;0;0m│");
    buffer_truncate(&out, 0);
    characters[1] = 'c';
    painter_paint(&painter, screen, grid_code_points, (os_terminal_size_t){2, 2}, &out);
    assert_string_equal(buffer_text(&out), "\033[1;2H\033[38;2;1;2;3m\033[48;2;0;0;0mc");
    painter_forget(&painter);
    buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_come_one_a_frame),
        cmocka_unit_test(escape_is_told_from_sequences_and_alt),
        cmocka_unit_test(a_click_follows_its_move),
        cmocka_unit_test(any_bytes_are_used_up),
        cmocka_unit_test(only_changes_are_painted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

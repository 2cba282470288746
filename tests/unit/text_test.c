#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"

#define LITERAL(text) ((bytes_t){(const uint8_t *)(text), sizeof(text) - 1})

static void assert_encoding(bytes_t text, const char *message)
{
    problem_t problem;
    assert_false(text_check_encoding(text, &problem));
    assert_int_equal(problem.status, STATUS_BAD_INPUT);
    assert_string_equal(problem.text, message);
}

static void wide_encodings_are_named(void **state)
{
    (void)state;
    const bytes_t utf16[] = {
        LITERAL("\xFF\xFE"),
        LITERAL("\xFF\xFE\xE5\x65"),
        LITERAL("\xFE\xFF\0{"),
        LITERAL("{\0}\0"),
        LITERAL("\0{\0}"),
        LITERAL("q\0"),
        LITERAL("\0#\0 \0"), /* a later line of little-endian text, cut at its newlines */
        LITERAL("#\0\xE5\x65\x2C\x67\n\0"),
    };
    for (size_t i = 0; i < COUNT_OF(utf16); i++) {
        assert_encoding(utf16[i], "the text is UTF-16; save it as UTF-8");
    }
    assert_encoding(LITERAL("\xFF\xFE\0\0{\0\0\0"), "the text is UTF-32; save it as UTF-8");
    assert_encoding(LITERAL("\0\0\0{\0\0\0}"), "the text is UTF-32; save it as UTF-8");
}

static void other_bytes_are_left_to_their_reader(void **state)
{
    (void)state;
    const bytes_t others[] = {
        {0},
        LITERAL("a"),
        LITERAL("\xEF\xBB\xBF{}"),
        LITERAL("caf\xE9"),
        LITERAL("a\0 stray NUL"),
        LITERAL("\0asm\1\0\0\0"),
        LITERAL("\0\0\0\0"),
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        problem_t problem;
        assert_true(text_check_encoding(others[i], &problem));
    }
}

static void a_log_keeps_newlines_and_tabs_only(void **state)
{
    (void)state;
    buffer_t log = {0};
    text_add_log_lines(&log, "> ", LITERAL("a\tb\t\n\n\033[2J\r\xFF\0\n"));
    text_add_log_lines(&log, "", (bytes_t){0});
    assert_string_equal(buffer_text(&log),
                        "> a\tb\t\n> \n> \\x1b[2J\\x0d\xEF\xBF\xBD\\x00\n> \n\n");
    buffer_free(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_encodings_are_named),
        cmocka_unit_test(other_bytes_are_left_to_their_reader),
        cmocka_unit_test(a_log_keeps_newlines_and_tabs_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/pcg32.h"
#include "base/text.h"
#include "timeline/script.h"

static problem_t problem;

static void assert_holds(const script_t *script, uint64_t frame, const char *words)
{
    controls_t controls = script_controls(script, frame);
    buffer_t text = {0};
    tokens_format(&controls, &(controls_t){0}, &text);
    assert_string_equal(buffer_text(&text), words);
    buffer_free(&text);
}

static void a_script_means_the_same_however_it_is_typed(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "30 start\n32\n60 right a p2:b shift key=enter\n90 mouse=80,-4 lmb\n95\n",
        "\xEF\xBB\xBF# title\r\n\r\n030\tSTART \r\n 32#none\r\n"
        "60 P1:Right  A P2:B Shift KEY=Enter # held\r\n\t\r\n90 LMB Mouse=80,-4\r\n95",
        "30\xC2\xA0start start\xC2\xA0\r32\r60 a right p2:b key=code13 shift\r90 mouse=1,1 "
        "mouse=80,-4 lmb\r95\r",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        script_t script = {0};
        assert_true(
            script_parse(bytes_of_text(spellings[i]), "s", &script, &(buffer_t){0}, &problem));
        assert_holds(&script, 29, "");
        assert_holds(&script, 30, " start");
        assert_holds(&script, 31, " start");
        assert_holds(&script, 32, "");
        assert_holds(&script, 60, " a right p2:b shift key=enter");
        assert_holds(&script, 61, " a right p2:b shift");
        assert_holds(&script, 90, " mouse=80,-4 lmb");
        assert_holds(&script, UINT64_MAX, " mouse=80,-4");
        free(script.items);
    }
}

static void keys_have_the_codes_of_a_browser(void **state)
{
    (void)state;
    static const struct {
        const char *token;
        uint8_t code;
    } keys[] = {
        {"key=a", 65},        {"key=Z", 90},        {"key=0", 48},       {"key=9", 57},
        {"key=numpad0", 96},  {"key=numpad9", 105}, {"key=left", 37},    {"key=down", 40},
        {"key=clear", 12},    {"key=escape", 27},   {"key=period", 190}, {"key=slash", 191},
        {"key=pagedown", 34}, {"key=home", 36},     {"key=add", 107},    {"key=f5", 116},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        controls_t controls = {0};
        assert_true(tokens_parse(bytes_of_text(keys[i].token), &controls, &problem));
        assert_int_equal(controls.key, keys[i].code);
    }
}

static void assert_refused(bytes_t text, const char *message)
{
    script_t script = {0};
    assert_false(script_parse(text, "s", &script, &(buffer_t){0}, &problem));
    assert_int_equal(problem.status, STATUS_BAD_INPUT);
    problem.text[strlen(message)] = '\0';
    assert_string_equal(problem.text, message);
    free(script.items);
}

static void a_mistake_is_named_with_its_line(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"1 a\r\n\r\n3 rigth", "s:3: unknown token 'rigth'; did you mean right?"},
        {"1 p5:a", "s:1: unknown token 'p5:a'"},
        {"9 a\n8 b", "s:2: frame 8 is out of order after frame 9"},
        {"9 a\n9 b", "s:2: frame 9 is out of order"},
        {"-1 a", "s:1: a line starts with a frame number, not '-1'"},
        {"18446744073709551616", "s:1: a line starts with a frame number"},
        {"1 mouse=3, 4", "s:1: bad position 'mouse=3,'"},
        {"1 mouse=32768,0", "s:1: bad position"},
        {"1 key=escap", "s:1: unknown key 'escap'; did you mean escape?"},
        {"1 key=f0", "s:1: unknown key 'f0'"},
        {"1 key=", "s:1: unknown key ''"},
        {"1 key=a key=b", "s:1: only one key"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_refused(bytes_of_text(mistakes[i][0]), mistakes[i][1]);
    }
    assert_refused((bytes_t){(const uint8_t[]){0xFF, 0xFE, '1', 0}, 4}, "s: the text is UTF-16");
    buffer_t line = {0};
    memset(buffer_extend(&line, TEXT_LINE_LIMIT + 1), ' ', TEXT_LINE_LIMIT + 1);
    assert_refused(buffer_bytes(&line), "s:1: the line is longer than the limit of 1 MiB");
    buffer_free(&line);
}

static void any_controls_survive_being_written_as_tokens(void **state)
{
    (void)state;
    pcg32_t generator = pcg32_seeded(1, 1);
    controls_t read = {0};
    for (unsigned i = 0; i < 1024; i++) {
        controls_t controls = {
            .has_mouse = true,
            .mouse_x = (int16_t)pcg32_next(&generator),
            .mouse_y = (int16_t)pcg32_next(&generator),
            .mouse_buttons = i % 8,
            .modifiers = i / 8 % 8,
            .key = (uint8_t)i,
        };
        store_u32(controls.pads, pcg32_next(&generator));
        buffer_t text = {0};
        tokens_format(&controls, &read, &text);
        assert_true(tokens_parse(buffer_bytes(&text), &read, &problem));
        assert_memory_equal(read.pads, controls.pads, sizeof read.pads);
        assert_true(read.mouse_x == controls.mouse_x && read.mouse_y == controls.mouse_y &&
                    read.mouse_buttons == controls.mouse_buttons &&
                    read.modifiers == controls.modifiers && read.key == controls.key);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_means_the_same_however_it_is_typed),
        cmocka_unit_test(keys_have_the_codes_of_a_browser),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(any_controls_survive_being_written_as_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

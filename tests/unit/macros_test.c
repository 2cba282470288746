#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/pcg32.h"
#include "wat/expand.h"
#include "wat/string_table.h"

#define STRINGS "(global $Strings i32 (i32.const 100))\n"
#define ENTITY "[[struct Entity mask:i64]]\n"
#define PET "[[struct Pet age:u8 mood:u8 id:i32]]\n"

static wat_expansion_t expansion;
static problem_t problem;

static bool expand(const char *source)
{
    wat_expansion_free(&expansion);
    return wat_expand("a.wat", bytes_of_text(source), &expansion, &problem);
}

static const char *expanded(const char *source)
{
    if (!expand(source)) {
        fail_msg("%s: %s", source, problem.text);
    }
    return buffer_text(&expansion.text);
}

static void assert_last_line(const char *source, const char *expected)
{
    const char *text = expanded(source);
    const char *last_break = strrchr(text, '\n');
    assert_string_equal(last_break ? last_break + 1 : text, expected);
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("no '%s' in '%s'", part, text);
    }
}

static void assert_refused(const char *source, const char *reason)
{
    assert_false(expand(source));
    assert_int_equal(problem.status, STATUS_BAD_INPUT);
    assert_holds(problem.text, reason);
}

static char *repeated(const char *before, const char *piece, size_t count, const char *after)
{
    buffer_t text = {0};
    buffer_add_text(&text, before);
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(&text, piece);
    }
    buffer_add_text(&text, after);
    return (char *)text.data;
}

static void expressions_have_javascript_precedence_and_64_bits(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"2 + 3*4", "14"},
        {"10 - 3 - 2", "5"},
        {"(1 + 2) * -3", "-9"},
        {"1 << 2 + 1", "8"},
        {"6 & 3 << 1", "6"},
        {"1 | 6 ^ 3 & 2", "5"},
        {"-7 / 2", "-3"},
        {"-7 % 4 * 2", "-6"},
        {"~5 & 0xFF", "250"},
        {"-16 >> 2", "-4"},
        {"0xffffff00", "4294967040"},
        {"0x1e+1", "31"},
        {"(1 << 62) + 1", "4611686018427387905"},
        {"0xffffffffffffffff", "-1"},
        {"(1 << 63) / -1", "-9223372036854775808"},
        {"(1 << 63) % -1", "0"},
        {"'a' + 1", "98"},
        {"' '", "32"},
        {"\"'\"", "39"},
        {"'\\''", "39"},
        {"']'", "93"},
        {"'\\n'", "10"},
        {"'\\xb3'", "179"},
        {"'\\u{2502}'", "9474"},
        {"'é'", "233"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = alloc_format("[[=64 %s]]", cases[i][0]);
        char *expected = alloc_format("(i64.const %s)", cases[i][1]);
        assert_last_line(source, expected);
        free(source);
        free(expected);
    }
}

static void other_forms_have_the_value_of_javascript(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"2**10", "1024"},
        {"2**3**2", "512"},
        {"(-2)**3", "-8"},
        {"2**-1 * 4", "2"},
        {"2**63", "-9223372036854775808"},
        {"1 < 2", "1"},
        {"2 <= 1", "0"},
        {"3 > 2 > 1", "0"},
        {"2 >= 2", "1"},
        {"1 + 1 == 2", "1"},
        {"1 != 1", "0"},
        {"(1 < 2) === 1", "0"},
        {"1 !== 2", "1"},
        {"'a' < 'b'", "1"},
        {"3 && 4", "4"},
        {"0 && 1/0", "0"},
        {"0 || 5", "5"},
        {"1 || 2 && 0", "1"},
        {"!7", "0"},
        {"!!7 + 1", "2"},
        {"0 ? 1 : 2 ? 3 : 4", "3"},
        {"1 ? 'A' : \"no\"", "65"},
        {"-1 >>> 28", "15"},
        {"-1 >>> 0", "4294967295"},
        {"0b1010", "10"},
        {"0o17", "15"},
        {"1_000", "1000"},
        {"0xff_ff", "65535"},
        {"0b1_0", "2"},
        {"1e3", "1000"},
        {"-1_0e2", "-1000"},
        {"1.5 * 4", "6"},
        {"Math.min(3, -1, 2)", "-1"},
        {"Math.max(3, 4)", "4"},
        {"Math.abs(-3)", "3"},
        {"Math.floor(-7/2)", "-4"},
        {"Math.ceil(7/2)", "4"},
        {"Math.floor(7/2*2)", "7"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = alloc_format("[[=64 %s]]", cases[i][0]);
        char *expected = alloc_format("(i64.const %s)", cases[i][1]);
        assert_last_line(source, expected);
        assert_int_equal(expansion.warnings.count, 0);
        free(source);
        free(expected);
    }
    assert_last_line(STRINGS "[[s \"ab\" + \"cd\"]]\n[[s 'e' + 'f']]\n[[s 1 + 1 + \"g\" + 0.5]]\n"
                             "[[= (0 ? \"no\" : \"h\" + (\"\" || \"i\"))]]\n[[strings]]",
                     "\"abcd\\00ef\\002g0.5\\00hi\\00\"");
    assert_last_line("[[struct S x:f32]]\n[[store 0 S.x -1 / 2**2]]",
                     "(f32.store (i32.const 0) (f32.const -0.25))");
}

static void a_value_that_may_surprise_gets_a_warning(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"[[= 7/2*2]]", "(i32.const 6)", "a.wat:1: warning: 7/2*2 is 6 here, but 7 in WASMRogue"},
        {"[[= 7/2]]", "(i32.const 3)", "but 3.5 in"},
        {"[[=64 1<<40]]", "(i64.const 1099511627776)", "but 256 in"},
        {"[[=64 1<<31]]", "(i64.const 2147483648)", "but -2147483648 in"},
        {"[[= 'a' + 1]]", "(i32.const 98)", "but not a number in"},
        {"[[=64 1 ? 1<<40 : 0]]", "(i64.const 256)", "only 32 bits"},
        {"[[= 0xff<<24 | 8/2]]", "(i32.const 4278190084)", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_last_line(cases[i][0], cases[i][1]);
        assert_int_equal(expansion.warnings.count, cases[i][2] != NULL);
        if (cases[i][2]) {
            assert_holds(expansion.warnings.items[0], cases[i][2]);
        }
    }
}

static void other_expressions_are_errors(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[[= 1 / 0]]", "division by zero"},
        {"[[= 1 << 64]]", "0 to 63"},
        {"[[= -2 ** 2]]", "add parentheses"},
        {"[[= 1 ? 2]]", "':'"},
        {"[[= 1 = 2]]", "not '= 2'"},
        {"[[= 2**10 / 3]]", "341.3333333333333 is a float, but an integer is needed here; Math"},
        {"[[= 2**64]]", "is a float"},
        {"[[= Math.abs(1 / 0)]]", "infinite"},
        {"[[= 0b102]]", "0b102 is not"},
        {"[[= (1 + 2]]", "')'"},
        {"[[= 1 +]]", "ends"},
        {"[[= 1.5]]", "is a float"},
        {"[[= 010]]", "octal"},
        {"[[= 18446744073709551616]]", "64 bits"},
        {"[[= Math.sin(1)]]", "no Math.sin"},
        {"[[= Math.abs(1, 2)]]", "not ', 2)'"},
        {"[[= \"ab\" * 2]]", "is a string"},
        {"[[= 100 > 'a']]", "is a string"},
        {"[[= '\\q']]", "bad escape"},
        {"[[= '\\ud800']]", "bad escape"},
        {"[[= $x + 1]]", "variable"},
        {"[[s 5]]", "in quotes"},
        {"[[s \"open]]", "closing quote"},
        {"\n\n[[= 1\n]]", "a.wat:3: this [[ has no ]]"},
        {"[[reserve A -1]]", "negative"},
        {"[[reserve A 1<<33]]", "4 GiB"},
        {"[[align 0]]", "at least 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

static void misspelt_names_get_a_suggestion(void **state)
{
    (void)state;
    assert_refused("[[consts dir 0 Up Down]]\n[[= (dirDwon + 1)]]",
                   "a.wat:2: in [[=]]: unknown name 'dirDwon'; did you mean dirDown?");
    assert_refused(PET "[[load 0 Pet.mod]]", "unknown field 'mod'; did you mean mood?");
    assert_refused(PET "[[data Pat]]", "unknown structure 'Pat'; did you mean Pet?");
    assert_refused("[[struct S x:int]]", "unknown type 'int'");
    assert_last_line("[[strcut [[= 1]]]]", "[[strcut (i32.const 1)]]");
    assert_holds(expansion.warnings.items[0], "a.wat:1: warning: unknown command 'strcut'");
}

static void operands_are_variables_constants_or_code(void **state)
{
    (void)state;
    assert_last_line("(func $f (param $a i32)\n(local $b' i64)\n[[= $a]][[eval $b']][[= $c]]",
                     "(local.get $a)(local.get $b')(global.get $c)");
    assert_last_line("(func (param $a i32))\n(func $g\n[[= $a]]", "(global.get $a)");
    assert_last_line("(func (param $a i32) [[= $a]])", "(func (param $a i32) (global.get $a))");
    assert_last_line("[[= (call $f (i32.const 1))]]", "(call $f (i32.const 1))");
    assert_last_line("(global $call i32 (i32.const 4))\n[[= (call + 1)]] [[= (call $f)]]",
                     "(i32.const 5) (call $f)");
    assert_last_line("(global $n (export \"a)\") i64 (i64.const -0x1_0))\n[[eval64 n]]",
                     "(i64.const -16)");
    assert_refused("(global $n (mut i32) (i32.const 1))\n[[= n]]", "unknown name 'n'");
}

static void memory_is_laid_out_in_order(void **state)
{
    (void)state;
    assert_string_equal(expanded("[[consts k 2*2 A B]] [[= 0]]\n[[= kB*10 + _Next]]"),
                        "(global $kA i32 (i32.const 4))\n"
                        "(global $kB i32 (i32.const 5)) (i32.const 0)\n(i32.const 56)");
    assert_string_equal(expanded("[[reserve A 5]]\n[[align]]\n[[reserve B (1 << 16) b]]\n"
                                 "[[= B + sizeof_A]]\n[[memory memory]])"),
                        "(global $A i32 (i32.const 0))\n\n"
                        "(global $B (export \"b\") i32 (i32.const 8))\n"
                        "(i32.const 13)\n(memory (export \"memory\") 2))");
    expanded("[[reserve A 2 * 3]]");
    assert_holds(expansion.warnings.items[0], "ignores '3'");
}

static void strings_share_tails_and_go_right_to_left(void **state)
{
    (void)state;
    assert_string_equal(
        expanded(STRINGS "[[s \"red door\"]]\n[[str 'door']]\n[[string \"red\"]]\n[[strings]]"),
        STRINGS "(i32.const 100)\n(i32.const 104)\n(i32.const 109)\n\"red door\\00red\\00\"");
    assert_last_line(STRINGS "[[s 'a']] [[s 'b']]", "(i32.const 102) (i32.const 100)");
    assert_last_line(STRINGS "[[s \"a  \\\"é\\\\ ]] [[\"]]\n[[strings]]",
                     "\"a  \\22\\c3\\a9\\5c ]] [[\\00\"");
    assert_last_line("[[reserve Strings 4]]\n[[s 'bc']][[s 'abc']]", "(i32.const 1)(i32.const 0)");
    assert_refused("[[reserve Strings 4]]\n[[s 'abcd']]", "5 bytes, but only 4");
    assert_refused("[[s 'early']]", "reserve Strings");
    expanded(STRINGS "[[s 'a']]\n[[strings]]\n[[s 'b']]");
    assert_holds(expansion.warnings.items[0], "after the last [[strings]]");
    expanded(STRINGS "[[strings]]\n[[s 'a']]");
    assert_int_equal(expansion.warnings.count, 1);
}

static void interning_agrees_with_a_plain_search(void **state)
{
    (void)state;
    pcg32_t generator = pcg32_seeded(1, 0);
    wat_string_table_t table = {0};
    buffer_t plain = {0};
    for (int round = 0; round < 2000; round++) {
        char text[8] = {0};
        size_t size = pcg32_below(&generator, sizeof text);
        for (size_t i = 0; i < size; i++) {
            text[i] = (char)('a' + pcg32_below(&generator, 3));
        }
        const char *found = memmem(buffer_text(&plain), plain.size, text, size + 1);
        size_t expected = found ? (size_t)(found - buffer_text(&plain)) : plain.size;
        buffer_add(&plain, text, found ? 0 : size + 1);
        assert_int_equal(wat_string_table_intern(&table, bytes_of_text(text)), expected);
    }
    assert_true(bytes_equal(buffer_bytes(&table.bytes), buffer_bytes(&plain)));
    wat_string_table_free(&table);
    buffer_free(&plain);
}

static void structures_take_every_type(void **state)
{
    (void)state;
    assert_last_line(PET "[[data Pet id=258 age='A']]", "\"\\41\\00\\02\\01\\00\\00\"");
    assert_last_line(PET "(local $p i32)\n[[store $p Pet.mood 2*3 - 7]]",
                     "(i32.store8 offset=1 (local.get $p) (i32.const -1))");
    assert_last_line(PET "[[store 8 Pet.id (i32.add [[load $p Pet.age]] [[= 1]])]]",
                     "(i32.store offset=2 (i32.const 8) "
                     "(i32.add (i32.load8_u (global.get $p)) (i32.const 1)))");
#define ALL "[[struct S a:s8 b:x16 c:i64 d:f32 e:f64]]\n"
    assert_last_line(ALL "[[data S a=-2 b=0x10203 c=1<<56 d=-1.5 e=2]]",
                     "\"\\fe\\03\\02\\00\\00\\00\\00\\00\\00\\00\\01\\00\\00\\c0\\bf"
                     "\\00\\00\\00\\00\\00\\00\\00\\40\"");
    assert_last_line(ALL "[[store 4 S.d -.5e-3]]",
                     "(f32.store offset=11 (i32.const 4) (f32.const -0.5e-3))");
    assert_refused(ALL "[[data S d=1e39]]", "too large for an f32");
    assert_refused(ALL "[[data S d=2**128]]", "too large for an f32");
    assert_refused(ALL "[[load 0 S.b]]", "cannot be loaded");
}

static void components_have_typed_fields_and_a_limit(void **state)
{
    (void)state;
    assert_last_line(ENTITY "[[component C a:f32 b:i64 c:u8]]\n[[attach 3 C c=' ' a=1]]",
                     "(call $attachC (i32.const 3) (f32.const 1) (i64.const 0) (i32.const 32))");
    assert_refused("[[component C]]", "struct Entity mask:i64");
    assert_refused(ENTITY PET "[[system S Pet]]", "not a component");
    char *source = repeated(ENTITY, "[[component C]]\n", 65, "");
    assert_refused(source, "a.wat:66: in [[component]]: there are more components and tags");
    free(source);
}

static void comments_and_strings_hide_commands(void **state)
{
    (void)state;
    static const char plain[] = "(module ;; [[= 1\r\n(data \"[[\\\"[[\" \";;\")\r\n"
                                "(; [[ (; ;)\n [[nope]] (if a anyfunc ;) (func $anyfunc))";
    assert_string_equal(expanded(plain), plain);
    assert_int_equal(expansion.warnings.count, 0);
    assert_string_equal(expanded("\xEF\xBB\xBF\"[[\" [[= ';']] (; ;) [[= [[= 2]]]] (;\r[[;)"),
                        "\"[[\" (i32.const 59) (; ;) (i32.const 2) (;\n[[;)");
    assert_refused("\xFF\xFE(", "UTF-16");
}

static void obsolete_forms_are_rewritten(void **state)
{
    (void)state;
    assert_last_line("(table 1 anyfunc)", "(table 1 funcref)");
    assert_last_line("(if $l (result i32) (a) (b)(if (c) (d)))",
                     "(if $l (result i32) (a) (then (b))(else (if (c) (then (d)))))");
    assert_last_line("(if (a) (then (b) (c)) (d))", "(if (a) (then (b) (c)) (else (d)))");
    assert_last_line("(if (a) (b) (c) (then))", "(if (a) (b) (c) (then))");
}

static void limits_are_named(void **state)
{
    (void)state;
    char *wide = repeated("[[reserve Strings 1<<24]]\n[[s '", "x", 1 << 20, "']]\n");
    char *sources[] = {repeated("", "[[= ", 65, ""), repeated("[[= ", "(", 65, "]]"),
                       repeated("[[struct ", "x", 256, "]]"),
                       repeated(wide, "[[strings]]", 65, "")};
    const char *reasons[] = {"more than 64 deep", "more than 64 deep", "255", "64 MiB"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        assert_refused(sources[i], reasons[i]);
        free(sources[i]);
    }
    free(wide);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_javascript_precedence_and_64_bits),
        cmocka_unit_test(other_forms_have_the_value_of_javascript),
        cmocka_unit_test(a_value_that_may_surprise_gets_a_warning),
        cmocka_unit_test(other_expressions_are_errors),
        cmocka_unit_test(misspelt_names_get_a_suggestion),
        cmocka_unit_test(operands_are_variables_constants_or_code),
        cmocka_unit_test(memory_is_laid_out_in_order),
        cmocka_unit_test(strings_share_tails_and_go_right_to_left),
        cmocka_unit_test(interning_agrees_with_a_plain_search),
        cmocka_unit_test(structures_take_every_type),
        cmocka_unit_test(components_have_typed_fields_and_a_limit),
        cmocka_unit_test(comments_and_strings_hide_commands),
        cmocka_unit_test(obsolete_forms_are_rewritten),
        cmocka_unit_test(limits_are_named),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wat_expansion_free(&expansion);
    return failures;
}

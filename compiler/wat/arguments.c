/* The arguments of commands, and the kinds of value that they stand for. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "wat/javascript.h"
#include "wat/macros.h"
#include "wat/syntax.h"

/* Names are repeated in what commands generate, so a limit keeps the output linear. */
enum { NAME_LIMIT = 255 };

bool wat_take_unit(bytes_t *text)
{
    if (text->data[0] == '"' || text->data[0] == '\'') {
        return wat_take_quoted(text);
    }
    if (text->data[0] == '$') {
        wat_take_token(text); /* it may hold an apostrophe */
    } else {
        wat_take(text, 1);
    }
    return true;
}

bytes_t wat_take_argument(bytes_t *arguments)
{
    bytes_t argument = *arguments;
    size_t depth = 0;
    while (arguments->size && (depth || !isspace(arguments->data[0]))) {
        depth += arguments->data[0] == '(';
        depth -= depth && arguments->data[0] == ')';
        wat_take_unit(arguments);
    }
    argument.size -= arguments->size;
    wat_skip_spaces(arguments);
    return argument;
}

bool wat_check_name(wat_macros_t *macros, bytes_t name)
{
    if (name.size > NAME_LIMIT) {
        return WAT_REFUSE(macros, "a name is longer than the limit of %d characters", NAME_LIMIT);
    }
    bytes_t rest = name;
    return (wat_take_name(&rest).size && !rest.size) ||
           WAT_REFUSE(macros, "expected a name of letters, digits and _, not '%.*s'",
                      BYTES_ARGS(name));
}

bool wat_intern(wat_macros_t *macros, bytes_t text, int64_t *address)
{
    int64_t start;
    if (!wat_names_find(&macros->constants, bytes_of_text("Strings"), &start)) {
        return WAT_REFUSE(macros, "strings need a place; put [[reserve Strings SIZE]] before this");
    }
    if (text.size < WAT_STRINGS_LIMIT) {
        *address = (int64_t)((uint64_t)start + wat_string_table_intern(&macros->strings, text));
    }
    size_t size = macros->strings.bytes.size;
    if (text.size >= WAT_STRINGS_LIMIT || size > WAT_STRINGS_LIMIT) {
        return WAT_REFUSE(macros, "the strings pass the limit of %d MiB", WAT_STRINGS_LIMIT >> 20);
    }
    int64_t room = INT64_MAX;
    wat_names_find(&macros->constants, bytes_of_text("sizeof_Strings"), &room);
    return (int64_t)size <= room || WAT_REFUSE(macros,
                                               "the strings now take %zu bytes, but only %" PRId64
                                               " are reserved for Strings; reserve more",
                                               size, room);
}

static bool to_integer(double number, int64_t *integer)
{
    if (number != trunc(number) || number < -0x1p63 || number >= 0x1p64) {
        return false;
    }
    *integer = number < 0 ? (int64_t)number : (int64_t)(uint64_t)number;
    return true;
}

static void warn_of_surprise(wat_macros_t *macros, bytes_t expression, const char *type,
                             const wat_value_t *value)
{
    enum { LONGEST_SHOWN = 60 };
    int64_t original = 0;
    uint64_t kept_bits = strcmp(type, "i32") ? UINT64_MAX : UINT32_MAX;
    bool differs =
        value->kind == WAT_INTEGER && (!to_integer(value->original, &original) ||
                                       (uint64_t)(original ^ value->integer) & kept_bits);
    buffer_t *warning = &macros->warning;
    if (warning->size || !(differs || value->has_lost_bits)) {
        return;
    }
    if (expression.size <= LONGEST_SHOWN) {
        buffer_add_bytes(warning, expression);
    } else {
        buffer_add_text(warning, "an expression");
    }
    if (!differs) {
        buffer_add_text(warning, " follows JavaScript, whose bit operators keep only 32 bits");
        return;
    }
    buffer_format(warning, " is %" PRId64 " here, but ", value->integer);
    if (isnan(value->original)) {
        buffer_add_text(warning, "not a number");
    } else {
        js_add_number(warning, value->original);
    }
    buffer_add_text(warning, " in WASMRogue's JavaScript");
}

/* Gives a float only if the type is one, and otherwise an integer. */
static bool evaluate_as(wat_macros_t *macros, bytes_t expression, const char *type,
                        wat_value_t *value)
{
    if (!wat_evaluate(expression, &macros->constants, false, value, &macros->literal,
                      macros->problem)) {
        return false;
    }
    warn_of_surprise(macros, expression, type, value);
    if (value->kind == WAT_STRING) {
        return wat_intern(macros, buffer_bytes(&macros->literal), &value->integer);
    }
    if (value->kind != WAT_FLOAT) {
        return true;
    }
    const char *digits = buffer_text(&macros->literal);
    if (type[0] != 'f') {
        value->kind = WAT_INTEGER;
        return to_integer(value->original, &value->integer) ||
               WAT_REFUSE(macros, "%s%s is a float, but an integer is needed here%s",
                          value->integer < 0 ? "-" : "", digits,
                          fabs(value->original) < 0x1p63 ? "; Math.floor rounds it" : "");
    }
    return !isinf(strcmp(type, "f32") ? strtod(digits, NULL) : strtof(digits, NULL)) ||
           WAT_REFUSE(macros, "%s is too large for an %s", digits, type);
}

bool wat_number(wat_macros_t *macros, bytes_t expression, int64_t *number)
{
    wat_value_t value;
    if (!evaluate_as(macros, expression, "i64", &value)) {
        return false;
    }
    *number = value.integer;
    return true;
}

bool wat_bits(wat_macros_t *macros, bytes_t expression, const char *type, uint64_t *bits)
{
    wat_value_t value;
    if (!evaluate_as(macros, expression, type, &value)) {
        return false;
    }
    /* A float's integer is its sign. */
    const char *digits = value.kind == WAT_FLOAT ? buffer_text(&macros->literal) : "1";
    if (!strcmp(type, "f32")) {
        float number = (float)value.integer * strtof(digits, NULL);
        *bits = load_u32(&number);
    } else if (!strcmp(type, "f64")) {
        double number = (double)value.integer * strtod(digits, NULL);
        *bits = load_u64(&number);
    } else {
        *bits = (uint64_t)value.integer;
    }
    return true;
}

static bool is_one_of(bytes_t word, const char *const *words)
{
    while (*words && !bytes_equal_text(word, *words)) {
        words++;
    }
    return *words;
}

/* Only text that starts with an instruction passes as code, so a misspelt name is caught. */
static bool is_code(const wat_macros_t *macros, bytes_t text)
{
    static const char *const families[] = {
        "i32",   "i64",   "f32",    "f64",    "v128",  "i8x16", "i16x8", "i32x4", "i64x2", "f32x4",
        "f64x2", "local", "global", "memory", "table", "ref",   "data",  "elem",  NULL};
    static const char *const keywords[] = {"block",
                                           "loop",
                                           "if",
                                           "br",
                                           "br_if",
                                           "br_table",
                                           "return",
                                           "call",
                                           "nop",
                                           "unreachable",
                                           "select",
                                           "drop",
                                           "call_indirect",
                                           "return_call",
                                           "return_call_indirect",
                                           NULL};
    size_t comment_depth = 0;
    do {
        wat_skip_spaces(&text);
    } while (text.size && (wat_take_comment(&text, &comment_depth) || wat_take_text(&text, "(")));
    bytes_t word = wat_take_name(&text);
    if (wat_starts_with(text, ".")) {
        return is_one_of(word, families);
    }
    wat_skip_spaces(&text);
    bool has_operands = wat_starts_with(text, "$") || wat_starts_with(text, "(");
    return is_one_of(word, keywords) &&
           (has_operands || !wat_names_find(&macros->constants, word, NULL));
}

static bool add_variable(wat_macros_t *macros, bytes_t text, buffer_t *out)
{
    bytes_t rest = text;
    bytes_t name = wat_take_token(&rest);
    bool is_local = wat_names_find(&macros->locals, name, NULL);
    buffer_format(out, "(%s.get %.*s)", is_local ? "local" : "global", BYTES_ARGS(name));
    return !rest.size || WAT_REFUSE(macros,
                                    "'%.*s': a variable cannot be part of an expression, "
                                    "which is worked out before the game runs",
                                    BYTES_ARGS(text));
}

bool wat_add_operand(wat_macros_t *macros, bytes_t text, const char *type, buffer_t *out)
{
    if (wat_starts_with(text, "$")) {
        return add_variable(macros, text, out);
    }
    if (is_code(macros, text)) {
        buffer_add_bytes(out, text);
        return true;
    }
    wat_value_t value;
    if (!evaluate_as(macros, text, type, &value)) {
        return false;
    }
    if (value.kind == WAT_FLOAT) {
        const char *digits = buffer_text(&macros->literal);
        buffer_format(out, "(%s.const %s%s%s)", type, value.integer < 0 ? "-" : "",
                      digits[0] == '.' ? "0" : "", digits);
    } else {
        buffer_format(out, "(%s.const %" PRId64 ")", type, value.integer);
    }
    return true;
}

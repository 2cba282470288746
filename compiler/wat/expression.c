#include "wat/expression.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "wat/syntax.h"

typedef struct {
    bytes_t rest;
    const wat_names_t *constants;
    buffer_t *literal;
    problem_t *problem;
    int depth;
} parser_t;

#define REFUSE(parser, ...) FAIL((parser)->problem, STATUS_BAD_INPUT, __VA_ARGS__)

typedef struct {
    const char *spelling;
    int precedence;
} operator_t;

static const operator_t operators[] = {
    {"|", 1}, {"^", 2}, {"&", 3}, {"<<", 4}, {">>", 4},
    {"+", 5}, {"-", 5}, {"*", 6}, {"/", 6},  {"%", 6},
};

static bool refuse_rest(parser_t *parser, const char *expected)
{
    if (!parser->rest.size) {
        return REFUSE(parser, "the expression ends where it needs %s", expected);
    }
    return REFUSE(parser, "expected %s, not '%.*s'", expected, BYTES_ARGS(parser->rest));
}

static bool take_hex(bytes_t *text, size_t digits, uint32_t *value)
{
    char copy[7] = {0};
    if (!digits || digits > text->size || digits >= sizeof copy) {
        return false;
    }
    memcpy(copy, wat_take(text, digits).data, digits);
    *value = (uint32_t)strtoul(copy, NULL, 16);
    return strspn(copy, "0123456789abcdefABCDEF") == digits;
}

/* After \u: four digits, or any number in braces. */
static bool take_code_point(bytes_t *text, uint32_t *code)
{
    bytes_t digits;
    bool is_read = wat_take_text(text, "{") ? text_split(*text, '}', &digits, text) &&
                                                  take_hex(&digits, digits.size, code)
                                            : take_hex(text, 4, code);
    return is_read && *code <= 0x10FFFF && (*code < 0xD800 || *code > 0xDFFF);
}

/* After a backslash. \xHH is one byte, so that a string can hold any code page. */
static bool take_escape(bytes_t *text, uint32_t *code, buffer_t *out)
{
    static const char letters[] = "0bfnrtv\\'\"";
    static const char meanings[] = "\0\b\f\n\r\t\v\\'\"";
    uint8_t letter = wat_take(text, 1).data[0];
    const char *simple = memchr(letters, letter, sizeof letters - 1);
    if (letter == 'u' && take_code_point(text, code)) {
        text_add_character(out, *code);
        return true;
    }
    if (simple) {
        *code = (uint32_t)meanings[simple - letters];
    } else if (letter != 'x' || !take_hex(text, 2, code)) {
        return false;
    }
    buffer_add_byte(out, (uint8_t)*code);
    return true;
}

static bool parse_string(parser_t *parser, wat_value_t *value)
{
    bytes_t whole = parser->rest;
    if (!wat_take_quoted(&parser->rest)) {
        return REFUSE(parser, "%.*s has no closing quote", BYTES_ARGS(whole));
    }
    whole.size -= parser->rest.size;
    bytes_t text = {whole.data + 1, whole.size - 2};
    if (!text_is_utf8(text)) {
        return REFUSE(parser, "a literal is not UTF-8; write other bytes as \\xHH");
    }
    buffer_truncate(parser->literal, 0);
    size_t length = 0;
    uint32_t code = 0;
    for (; text.size; length++) {
        if (!wat_take_text(&text, "\\")) {
            code = text_take_character(&text);
            text_add_character(parser->literal, code);
        } else if (!take_escape(&text, &code, parser->literal)) {
            return REFUSE(parser,
                          "bad escape in %.*s; there are \\0 \\b \\f \\n \\r \\t \\v \\\\ \\' \\\" "
                          "\\xHH \\uHHHH and \\u{H...}",
                          BYTES_ARGS(whole));
        }
    }
    *value = (wat_value_t){length == 1 ? WAT_CHARACTER : WAT_STRING, code};
    return true;
}

/* All that looks like one number, so that a malformed one is named whole. */
static bytes_t take_numeral(bytes_t *text)
{
    bytes_t numeral = *text;
    wat_take_name(text);
    while (wat_take_text(text, ".")) {
        wat_take_name(text);
    }
    bool is_hex = numeral.size > 1 && tolower(numeral.data[1]) == 'x';
    if (!is_hex && tolower(text->data[-1]) == 'e' &&
        (wat_take_text(text, "-") || wat_take_text(text, "+"))) {
        wat_take_name(text);
    }
    numeral.size -= text->size;
    return numeral;
}

static bool is_float(const char *numeral)
{
    char *end;
    (void)strtod(numeral, &end);
    return !*end && strpbrk(numeral, ".eE") && !strpbrk(numeral, "xX");
}

static bool parse_number(parser_t *parser, wat_value_t *value)
{
    bytes_t numeral = take_numeral(&parser->rest);
    uint64_t integer;
    if (wat_to_unsigned(numeral, &integer)) {
        *value = (wat_value_t){WAT_INTEGER, (int64_t)integer};
        return numeral.size == 1 || numeral.data[0] != '0' || !isdigit(numeral.data[1]) ||
               REFUSE(parser, "%.*s could be octal or decimal; drop the leading zero",
                      BYTES_ARGS(numeral));
    }
    buffer_set(parser->literal, numeral);
    *value = (wat_value_t){WAT_FLOAT, 1};
    return is_float(buffer_text(parser->literal)) ||
           REFUSE(parser, "%.*s is not a decimal or 0x number that fits in 64 bits",
                  BYTES_ARGS(numeral));
}

static bool make_integer(parser_t *parser, wat_value_t *value)
{
    if (value->kind == WAT_STRING || value->kind == WAT_FLOAT) {
        return REFUSE(parser, "operators take integers and characters, not %s",
                      value->kind == WAT_STRING ? "strings" : "floats");
    }
    value->kind = WAT_INTEGER;
    return true;
}

static bool parse_binary(parser_t *parser, int least_precedence, wat_value_t *value);
static bool parse_operand(parser_t *parser, wat_value_t *value);

static bool parse_group(parser_t *parser, wat_value_t *value)
{
    return parse_binary(parser, 0, value) &&
           (wat_take_text(&parser->rest, ")") || refuse_rest(parser, "an operator or ')'"));
}

static bool parse_unary(parser_t *parser, uint8_t symbol, wat_value_t *value)
{
    if (!parse_operand(parser, value)) {
        return false;
    }
    bool signs_float = value->kind == WAT_FLOAT && symbol != '~';
    if (!signs_float && !make_integer(parser, value)) {
        return false;
    }
    uint64_t bits = (uint64_t)value->integer;
    value->integer = (int64_t)(symbol == '-' ? 0 - bits : symbol == '~' ? ~bits : bits);
    return true;
}

static bool parse_operand(parser_t *parser, wat_value_t *value)
{
    wat_skip_spaces(&parser->rest);
    uint8_t first = parser->rest.size ? parser->rest.data[0] : 0;
    if (first == '(' || first == '-' || first == '+' || first == '~') {
        wat_take(&parser->rest, 1);
        if (++parser->depth > WAT_NESTING_LIMIT) {
            return REFUSE(parser, "the expression nests more than %d deep", WAT_NESTING_LIMIT);
        }
        bool parsed = first == '(' ? parse_group(parser, value) : parse_unary(parser, first, value);
        parser->depth--;
        return parsed;
    }
    if (first == '"' || first == '\'') {
        return parse_string(parser, value);
    }
    if (isdigit(first) || first == '.') {
        return parse_number(parser, value);
    }
    bytes_t name = wat_take_name(&parser->rest);
    if (!name.size) {
        return refuse_rest(parser, "a number, name or literal");
    }
    value->kind = WAT_INTEGER;
    return wat_names_require(parser->constants, "name", name, &value->integer, parser->problem);
}

static bool divide(parser_t *parser, bool wants_remainder, int64_t *left, int64_t right)
{
    if (!right) {
        return REFUSE(parser, "division by zero");
    }
    if (right == -1) { /* the CPU would trap on the most negative number */
        *left = wants_remainder ? 0 : (int64_t)(0 - (uint64_t)*left);
    } else {
        *left = wants_remainder ? *left % right : *left / right;
    }
    return true;
}

static bool shift(parser_t *parser, bool is_left, int64_t *value, int64_t count)
{
    if (count < 0 || count > 63) {
        return REFUSE(parser, "a shift must be by 0 to 63 bits, not %" PRId64, count);
    }
    *value = is_left ? (int64_t)((uint64_t)*value << count) : *value >> count;
    return true;
}

static bool apply(parser_t *parser, char symbol, int64_t *left, int64_t right)
{
    switch (symbol) {
    case '|':
        *left |= right;
        return true;
    case '^':
        *left ^= right;
        return true;
    case '&':
        *left &= right;
        return true;
    case '+':
        *left = (int64_t)((uint64_t)*left + (uint64_t)right);
        return true;
    case '-':
        *left = (int64_t)((uint64_t)*left - (uint64_t)right);
        return true;
    case '*':
        *left = (int64_t)((uint64_t)*left * (uint64_t)right);
        return true;
    case '<':
    case '>':
        return shift(parser, symbol == '<', left, right);
    default:
        return divide(parser, symbol == '%', left, right);
    }
}

/* NULL unless an operator that binds at least that tightly comes next. */
static const operator_t *take_operator(bytes_t *text, int least_precedence)
{
    static const char *const lookalikes[] = {"||", "&&", "**", ">>>"};
    wat_skip_spaces(text);
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        if (wat_starts_with(*text, lookalikes[i])) {
            return NULL;
        }
    }
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (operators[i].precedence >= least_precedence &&
            wat_take_text(text, operators[i].spelling)) {
            return &operators[i];
        }
    }
    return NULL;
}

static bool parse_binary(parser_t *parser, int least_precedence, wat_value_t *value)
{
    if (!parse_operand(parser, value)) {
        return false;
    }
    for (const operator_t *next; (next = take_operator(&parser->rest, least_precedence));) {
        wat_value_t right;
        if (!make_integer(parser, value) || !parse_binary(parser, next->precedence + 1, &right) ||
            !make_integer(parser, &right) ||
            !apply(parser, next->spelling[0], &value->integer, right.integer)) {
            return false;
        }
    }
    return true;
}

bool wat_evaluate(bytes_t expression, const wat_names_t *constants, wat_value_t *value,
                  buffer_t *literal, problem_t *problem)
{
    parser_t parser = {expression, constants, literal, problem, 0};
    return parse_binary(&parser, 0, value) &&
           (!parser.rest.size || refuse_rest(&parser, "one of + - * / % << >> & | ^"));
}

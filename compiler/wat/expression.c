/* Only its end shows whether an expression is plain, so it is worked out in both ways at once. */
#include "wat/expression.h"

#include <ctype.h>
#include <math.h>

#include "wat/javascript.h"
#include "wat/syntax.h"

typedef struct {
    bytes_t rest;
    const wat_names_t *constants;
    buffer_t *digits; /* of the latest numeral */
    problem_t *problem;
    int depth;
    js_t js;
    bool is_plain;
    const char *plain_mistake; /* which matters only if it stays plain */
} parser_t;

typedef struct {
    wat_value_kind_t kind; /* as a plain expression, or a lone literal */
    int64_t integer;
    js_value_t js;
} operand_t;

#define REFUSE(parser, ...) FAIL((parser)->problem, STATUS_BAD_INPUT, __VA_ARGS__)

typedef struct {
    const char *spelling;
    int precedence;
    wat_operator_t which;
} operator_t;

enum { CHOICE_PRECEDENCE = 0, POWER_PRECEDENCE = 11 };

/* Each comes before any that is a start of it. */
static const operator_t operators[] = {
    {"||", 1, OPERATOR_EITHER},
    {"&&", 2, OPERATOR_BOTH},
    {"|", 3, OPERATOR_OR},
    {"^", 4, OPERATOR_XOR},
    {"&", 5, OPERATOR_AND},
    {"===", 6, OPERATOR_SAME},
    {"!==", 6, OPERATOR_NOT_SAME},
    {"==", 6, OPERATOR_EQUAL},
    {"!=", 6, OPERATOR_NOT_EQUAL},
    {">>>", 8, OPERATOR_SHIFT_UNSIGNED},
    {"<<", 8, OPERATOR_SHIFT_LEFT},
    {">>", 8, OPERATOR_SHIFT_RIGHT},
    {"<=", 7, OPERATOR_AT_MOST},
    {">=", 7, OPERATOR_AT_LEAST},
    {"<", 7, OPERATOR_LESS},
    {">", 7, OPERATOR_GREATER},
    {"+", 9, OPERATOR_ADD},
    {"-", 9, OPERATOR_SUBTRACT},
    {"**", POWER_PRECEDENCE, OPERATOR_POWER},
    {"*", 10, OPERATOR_MULTIPLY},
    {"/", 10, OPERATOR_DIVIDE},
    {"%", 10, OPERATOR_REMAINDER},
};

typedef struct {
    const char *name;
    double (*of_one)(double); /* or NULL, for one that takes any number of arguments */
    wat_operator_t of_two;
} function_t;

static const function_t functions[] = {
    {"abs", .of_one = fabs},
    {"ceil", .of_one = ceil},
    {"floor", .of_one = floor},
    {"max", .of_two = OPERATOR_MAXIMUM},
    {"min", .of_two = OPERATOR_MINIMUM},
};

static int64_t fail_if_plain(parser_t *parser, const char *mistake)
{
    parser->plain_mistake = parser->plain_mistake ? parser->plain_mistake : mistake;
    return 0;
}

static int64_t work_out_plainly(parser_t *parser, wat_operator_t which, int64_t x, int64_t y)
{
    switch (which) {
    case OPERATOR_OR:
        return x | y;
    case OPERATOR_XOR:
        return x ^ y;
    case OPERATOR_AND:
        return x & y;
    case OPERATOR_ADD:
        return (int64_t)((uint64_t)x + (uint64_t)y);
    case OPERATOR_SUBTRACT:
        return (int64_t)((uint64_t)x - (uint64_t)y);
    case OPERATOR_MULTIPLY:
        return (int64_t)((uint64_t)x * (uint64_t)y);
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT:
        if (y < 0 || y > 63) {
            return fail_if_plain(parser, "a shift must be by 0 to 63 bits");
        }
        return which == OPERATOR_SHIFT_LEFT ? (int64_t)((uint64_t)x << y) : x >> y;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        if (!y) {
            return fail_if_plain(parser, "division by zero");
        }
        if (y == -1) { /* the CPU would trap on the most negative number */
            return which == OPERATOR_DIVIDE ? (int64_t)(0 - (uint64_t)x) : 0;
        }
        return which == OPERATOR_DIVIDE ? x / y : x % y;
    default:
        parser->is_plain = false;
        return 0;
    }
}

static void apply(parser_t *parser, wat_operator_t which, operand_t *left, operand_t right)
{
    parser->is_plain &= left->kind <= WAT_CHARACTER && right.kind <= WAT_CHARACTER;
    left->kind = WAT_INTEGER;
    left->integer = work_out_plainly(parser, which, left->integer, right.integer);
    js_apply(&parser->js, which, &left->js, right.js);
}

static operand_t integer_operand(const parser_t *parser, int64_t integer)
{
    return (operand_t){WAT_INTEGER, integer, js_number(&parser->js, (double)integer)};
}

static bool refuse_rest(parser_t *parser, const char *expected)
{
    if (!parser->rest.size) {
        return REFUSE(parser, "the expression ends where it needs %s", expected);
    }
    return REFUSE(parser, "expected %s, not '%.*s'", expected, BYTES_ARGS(parser->rest));
}

static bool take_symbol(parser_t *parser, const char *symbol)
{
    wat_skip_spaces(&parser->rest);
    return wat_take_text(&parser->rest, symbol);
}

static bool parse_binary(parser_t *parser, int least_precedence, operand_t *value);

/* All that can recurse without end comes through here. */
static bool parse_nested(parser_t *parser, int least_precedence, operand_t *value)
{
    if (++parser->depth > WAT_NESTING_LIMIT) {
        return REFUSE(parser, "the expression nests more than %d deep", WAT_NESTING_LIMIT);
    }
    bool parsed = parse_binary(parser, least_precedence, value);
    parser->depth--;
    return parsed;
}

static bool parse_string(parser_t *parser, operand_t *value)
{
    value->js = (js_value_t){JS_STRING, NAN, .start = parser->js.stack.size};
    wat_characters_t *characters = &value->js.characters;
    bool parsed = wat_take_literal(&parser->rest, characters, &parser->js.stack, parser->problem);
    value->kind = characters->length == 1 ? WAT_CHARACTER : WAT_STRING;
    value->integer = characters->last;
    return parsed;
}

static bool parse_number(parser_t *parser, operand_t *value)
{
    wat_numeral_t numeral;
    bool parsed = wat_take_numeral(&parser->rest, &numeral, parser->digits, parser->problem);
    *value = (operand_t){numeral.is_float ? WAT_FLOAT : WAT_INTEGER, (int64_t)numeral.integer,
                         js_number(&parser->js, numeral.number)};
    return parsed;
}

static bool parse_unary(parser_t *parser, uint8_t symbol, operand_t *value)
{
    if (!parse_nested(parser, POWER_PRECEDENCE + 1, value)) {
        return false;
    }
    if (take_symbol(parser, "**")) {
        return REFUSE(parser, "%cx ** y could mean two things; add parentheses", symbol);
    }
    if (symbol == '!') {
        parser->is_plain = false;
        js_make_boolean(&parser->js, &value->js, !js_is_true(value->js));
    } else if (value->kind == WAT_FLOAT && symbol != '~') { /* a lone float keeps its digits */
        js_make_number(&parser->js, &value->js);
        value->js.number *= symbol == '-' ? -1 : 1;
    } else {
        apply(parser, symbol == '~' ? OPERATOR_XOR : OPERATOR_MULTIPLY, value,
              integer_operand(parser, symbol == '+' ? 1 : -1));
    }
    return true;
}

/* After "Math." */
static bool parse_call(parser_t *parser, operand_t *value)
{
    bytes_t name = wat_take_name(&parser->rest);
    const function_t *function = functions;
    while (!bytes_equal_text(name, function->name)) {
        if (++function == functions + COUNT_OF(functions)) {
            return REFUSE(parser, "there is no Math.%.*s; there are abs, ceil, floor, max and min",
                          BYTES_ARGS(name));
        }
    }
    parser->is_plain = false;
    if (!(take_symbol(parser, "(") || refuse_rest(parser, "'('")) ||
        !parse_nested(parser, CHOICE_PRECEDENCE, value)) {
        return false;
    }
    js_make_number(&parser->js, &value->js);
    value->js.number = function->of_one ? function->of_one(value->js.number) : value->js.number;
    for (operand_t next; !function->of_one && take_symbol(parser, ",");) {
        if (!parse_nested(parser, CHOICE_PRECEDENCE, &next)) {
            return false;
        }
        apply(parser, function->of_two, value, next);
    }
    return take_symbol(parser, ")") || refuse_rest(parser, "an operator or ')'");
}

static bool parse_operand(parser_t *parser, operand_t *value)
{
    *value = integer_operand(parser, 0);
    if (take_symbol(parser, "(")) {
        return parse_nested(parser, CHOICE_PRECEDENCE, value) &&
               (take_symbol(parser, ")") || refuse_rest(parser, "an operator or ')'"));
    }
    if (take_symbol(parser, "Math.")) {
        return parse_call(parser, value);
    }
    uint8_t first = parser->rest.size ? parser->rest.data[0] : 0;
    if (first && strchr("-+~!", first)) {
        wat_take(&parser->rest, 1);
        return parse_unary(parser, first, value);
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
    int64_t constant = 0;
    bool is_known = wat_names_require(parser->constants, "name", name, &constant, parser->problem);
    *value = integer_operand(parser, constant);
    return is_known;
}

/* NULL unless an operator that binds at least that tightly comes next. */
static const operator_t *take_operator(bytes_t *text, int least_precedence)
{
    wat_skip_spaces(text);
    for (const operator_t *next = operators; next < operators + COUNT_OF(operators); next++) {
        if (wat_starts_with(*text, next->spelling)) {
            bool binds = next->precedence >= least_precedence;
            return binds && wat_take_text(text, next->spelling) ? next : NULL;
        }
    }
    return NULL;
}

/* After the question mark. */
static bool parse_choice(parser_t *parser, operand_t *value)
{
    parser->is_plain = false;
    bool is_true = js_is_true(value->js);
    js_make_boolean(&parser->js, &value->js, is_true);
    operand_t otherwise;
    if (!parse_nested(parser, CHOICE_PRECEDENCE, value) ||
        !(take_symbol(parser, ":") || refuse_rest(parser, "an operator or ':'")) ||
        !parse_nested(parser, CHOICE_PRECEDENCE, &otherwise)) {
        return false;
    }
    js_choose(&parser->js, !is_true, &value->js, otherwise.js);
    return true;
}

static bool parse_binary(parser_t *parser, int least_precedence, operand_t *value)
{
    if (!parse_operand(parser, value)) {
        return false;
    }
    for (const operator_t *next; (next = take_operator(&parser->rest, least_precedence));) {
        operand_t right;
        if (next->which == OPERATOR_POWER ? !parse_nested(parser, POWER_PRECEDENCE, &right)
                                          : !parse_binary(parser, next->precedence + 1, &right)) {
            return false;
        }
        apply(parser, next->which, value, right);
    }
    return least_precedence > CHOICE_PRECEDENCE || !take_symbol(parser, "?") ||
           parse_choice(parser, value);
}

/* Gives the result the kind and the literal that JavaScript's value has. */
static bool adopt_javascript(parser_t *parser, operand_t *result)
{
    js_value_t js = result->js;
    if (parser->js.has_misused_string) {
        return REFUSE(parser,
                      "here a literal is a string, which can only be compared with another, "
                      "chosen, or joined by + to a string or a number of ordinary size");
    }
    if (js.type == JS_STRING) {
        result->kind = js.characters.length == 1 ? WAT_CHARACTER : WAT_STRING;
        result->integer = js.characters.last;
        return true;
    }
    result->kind = WAT_FLOAT;
    buffer_truncate(parser->digits, 0);
    js_add_number(parser->digits, fabs(js.number));
    return isfinite(js.number) ||
           REFUSE(parser, "the value is %s", isnan(js.number) ? "not a number" : "infinite");
}

bool wat_evaluate(bytes_t expression, const wat_names_t *constants, bool wants_text,
                  wat_value_t *value, buffer_t *literal, problem_t *problem)
{
    parser_t parser = {expression, constants, literal, problem, .is_plain = !wants_text};
    operand_t result;
    bool ok =
        parse_binary(&parser, CHOICE_PRECEDENCE, &result) &&
        (!parser.rest.size || refuse_rest(&parser, "an operator")) &&
        (parser.is_plain ? !parser.plain_mistake || REFUSE(&parser, "%s", parser.plain_mistake)
                         : adopt_javascript(&parser, &result));
    if (ok && result.kind == WAT_FLOAT) {
        result.integer = signbit(result.js.number) ? -1 : 1;
    } else if (ok) {
        buffer_set(literal, buffer_bytes(&parser.js.stack));
    }
    if (ok) {
        *value = (wat_value_t){result.kind, result.integer, result.js.number,
                               !parser.is_plain && parser.js.has_lost_bits};
    }
    buffer_free(&parser.js.stack);
    return ok;
}

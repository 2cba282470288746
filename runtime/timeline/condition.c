#include "timeline/condition.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "timeline/value_path.h"

enum {
    CONSTANT,
    VALUE,
    OR,
    AND,
    NOT,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    MORE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER
};
enum { LOOSEST = 1, NEGATION = 3, COMPARISON = 4, TIGHTEST = 6, MOST_TERMS = 1000 };

/* Each spelling comes before any that it starts with. */
/* clang-format off */
static const struct { int operation; int level; const char *spellings; } operators[] = {
    {OR, 1, "or ||"}, {AND, 2, "and &&"}, {EQUAL, 4, "=== == ="}, {UNEQUAL, 4, "!== != <> ≠"},
    {AT_MOST, 4, "<= ≤"}, {AT_LEAST, 4, ">= ≥"}, {LESS, 4, "<"}, {MORE, 4, ">"},
    {ADD, 5, "+"}, {SUBTRACT, 5, "- − –"}, {MULTIPLY, 6, "*"}, {DIVIDE, 6, "/"}, {REMAINDER, 6, "%"},
};
/* clang-format on */

typedef struct {
    condition_t *condition;
    bytes_t rest;
    size_t steps;
    problem_t *problem;
} parser_t;

static bool is_at_comment(bytes_t text)
{
    return !text.size || text.data[0] == '#' || (text.size > 1 && !memcmp(text.data, "//", 2));
}

/* Takes one of the spellings, which are separated by spaces. */
static bool take(parser_t *parser, const char *spellings)
{
    bytes_t list = bytes_of_text(spellings);
    parser->rest = text_trimmed(parser->rest);
    for (bytes_t word; !is_at_comment(parser->rest) && text_take_word(&list, &word);) {
        bytes_t rest = parser->rest;
        size_t size = isalpha(word.data[0]) ? value_take_spelling(&rest).size : word.size;
        if (size == word.size && size <= parser->rest.size &&
            !strncasecmp((const char *)parser->rest.data, (const char *)word.data, size)) {
            parser->rest = bytes_after(parser->rest, size);
            return true;
        }
    }
    return false;
}

static bool expected(const parser_t *parser, const char *what)
{
    return is_at_comment(parser->rest)
               ? FAIL(parser->problem, STATUS_BAD_INPUT, "%s is missing at the end", what)
               : FAIL(parser->problem, STATUS_BAD_INPUT, "expected %s at '%.*s'", what,
                      BYTES_ARGS(parser->rest));
}

static size_t last_term(const parser_t *parser)
{
    return parser->condition->count - 1;
}

static bool add_constant(parser_t *parser, reading_t reading)
{
    ARRAY_PUSH(parser->condition, (condition_term_t){CONSTANT, .reading = reading});
    return true;
}

/* Its second operand is the last term. */
static bool add_operation(parser_t *parser, int operation, size_t first)
{
    size_t second = last_term(parser);
    ARRAY_PUSH(parser->condition, (condition_term_t){operation, .operands = {first, second}});
    return true;
}

static bool parse_number(parser_t *parser)
{
    bytes_t rest = parser->rest;
    uint64_t whole;
    if (path_take_number(&rest, &whole) && (!rest.size || rest.data[0] != '.')) {
        parser->rest = rest;
        return add_constant(parser, (reading_t){READING_INTEGER, .integer = whole});
    }
    char text[64];
    snprintf(text, sizeof text, "%.*s", BYTES_ARGS(parser->rest));
    char *end;
    double real = strtod(text, &end);
    parser->rest = bytes_after(parser->rest, (size_t)(end - text));
    return end > text ? add_constant(parser, (reading_t){READING_FLOAT, .real = real})
                      : expected(parser, "a number");
}

static bool parse_level(parser_t *parser, int level);

static bool parse_operand(parser_t *parser)
{
    bytes_t text;
    if (take(parser, "(")) {
        return parse_level(parser, LOOSEST) && (take(parser, ")") || expected(parser, "')'"));
    }
    if (take(parser, "- − –")) {
        add_constant(parser, (reading_t){.kind = READING_INTEGER});
        size_t zero = last_term(parser);
        return parse_level(parser, TIGHTEST + 1) && add_operation(parser, SUBTRACT, zero);
    }
    bool is_true = take(parser, "true");
    if (is_true || take(parser, "false")) {
        return add_constant(parser, (reading_t){READING_INTEGER, .integer = is_true});
    }
    if (text_take_quoted(&parser->rest, &text)) {
        reading_t reading = {.kind = READING_TEXT};
        buffer_set(&reading.text, text);
        return add_constant(parser, reading);
    }
    if (parser->rest.size && (isdigit(parser->rest.data[0]) || parser->rest.data[0] == '.')) {
        return parse_number(parser);
    }
    text = value_take_spelling(&parser->rest);
    ARRAY_PUSH(parser->condition, (condition_term_t){VALUE, .spelling = text});
    return text.size || expected(parser, "a value or a number");
}

static bool parse_level(parser_t *parser, int level)
{
    if (++parser->steps > MOST_TERMS) {
        return FAIL(parser->problem, STATUS_BAD_INPUT,
                    "the condition is too long; split it into several checks");
    }
    if (level > TIGHTEST) {
        return parse_operand(parser);
    }
    if (level == NEGATION && take(parser, "not !")) {
        return parse_level(parser, level) && add_operation(parser, NOT, last_term(parser));
    }
    bool ok = parse_level(parser, level + 1);
    bool has_operated = false;
    for (size_t i = 0; ok && i < COUNT_OF(operators);) {
        if (operators[i].level != level || !take(parser, operators[i].spellings)) {
            i++;
        } else if (has_operated && level == COMPARISON) {
            return FAIL(parser->problem, STATUS_BAD_INPUT,
                        "join two comparisons with 'and', as in: 0 < x and x < 9");
        } else {
            size_t first = last_term(parser);
            ok = parse_level(parser, level + 1) &&
                 add_operation(parser, operators[i].operation, first);
            has_operated = true;
            i = 0;
        }
    }
    return ok;
}

bool condition_parse(condition_t *condition, bytes_t *text, problem_t *problem)
{
    parser_t parser = {condition, *text, .problem = problem};
    bool ok = parse_level(&parser, LOOSEST);
    *text = text_trimmed((bytes_t){text->data, (size_t)(parser.rest.data - text->data)});
    take(&parser, ";");
    return ok && (is_at_comment(text_trimmed(parser.rest)) ||
                  expected(&parser, "an operator, such as == or 'and',"));
}

bool condition_bind(condition_t *condition, const cart_t *cart, problem_t *problem)
{
    for (condition_term_t *term = condition->items; term < condition->items + condition->count;
         term++) {
        if (term->operation == VALUE && !value_find(cart, term->spelling, &term->value, problem)) {
            return false;
        }
    }
    return true;
}

void condition_free(condition_t *condition)
{
    for (size_t i = 0; i < condition->count; i++) {
        buffer_free(&condition->items[i].reading.text);
    }
    free(condition->items);
}

static bool is_number(const reading_t *reading)
{
    return reading->kind == READING_INTEGER || reading->kind == READING_FLOAT;
}

static double real_of(const reading_t *reading)
{
    return reading->kind == READING_INTEGER ? (double)reading->integer : reading->real;
}

static reading_t truth(bool is_true)
{
    return (reading_t){READING_INTEGER, .integer = is_true};
}

static bool is_surely(const reading_t *reading, bool wanted)
{
    return is_number(reading) && (real_of(reading) != 0) == wanted;
}

/* What is missing is neither true nor false, so `not` cannot turn it into a pass. */
static reading_t combine(int operation, const reading_t *left, const reading_t *right)
{
    bool decider = operation == OR;
    if (operation == NOT) {
        return is_number(left) ? truth(is_surely(left, false)) : (reading_t){0};
    }
    return is_surely(left, decider) || is_surely(right, decider) ? truth(decider)
           : is_number(left) && is_number(right)                 ? truth(!decider)
                                                                 : (reading_t){0};
}

static reading_t compare(int operation, const reading_t *left, const reading_t *right)
{
    double order;
    if (left->kind == READING_TEXT && right->kind == READING_TEXT) {
        order = bytes_compare(buffer_bytes(&left->text), buffer_bytes(&right->text));
    } else if (left->kind == READING_INTEGER && right->kind == READING_INTEGER) {
        order = (left->integer > right->integer) - (left->integer < right->integer);
    } else if (is_number(left) && is_number(right)) {
        order = real_of(left) == real_of(right) ? 0 : real_of(left) - real_of(right);
    } else {
        return (reading_t){0};
    }
    const bool results[] = {order == 0, order != 0, order <= 0, order >= 0, order<0, order> 0};
    return truth(results[operation - EQUAL]);
}

/* Whole numbers stay exact, unless they are divided or grow past 126 bits. */
static reading_t calculate(int operation, const reading_t *left, const reading_t *right)
{
    if (!is_number(left) || !is_number(right)) {
        return (reading_t){0};
    }
    double x = real_of(left);
    double y = real_of(right);
    const double results[] = {x + y, x - y, x * y, x / y, fmod(x, y)};
    reading_t result = {READING_FLOAT, .real = results[operation - ADD]};
    bool is_whole = left->kind == READING_INTEGER && right->kind == READING_INTEGER;
    if (is_whole && operation == REMAINDER && right->integer) {
        result = (reading_t){READING_INTEGER, .integer = left->integer % right->integer};
    } else if (is_whole && operation < DIVIDE && fabs(result.real) < 0x1p126) {
        __int128 a = left->integer;
        __int128 b = right->integer;
        result = (reading_t){READING_INTEGER, .integer = operation == ADD        ? a + b
                                                         : operation == SUBTRACT ? a - b
                                                                                 : a * b};
    }
    return operation >= DIVIDE && y == 0 ? (reading_t){0} : result;
}

const reading_t *condition_evaluate(condition_t *condition, game_t *game)
{
    for (condition_term_t *term = condition->items; term < condition->items + condition->count;
         term++) {
        if (term->operation == VALUE) {
            value_read(&term->value, game, &term->reading);
        } else if (term->operation != CONSTANT) {
            term->reading = (term->operation <= NOT    ? combine
                             : term->operation <= MORE ? compare
                                                       : calculate)(
                term->operation, &condition->items[term->operands[0]].reading,
                &condition->items[term->operands[1]].reading);
        }
    }
    return &condition->items[condition->count - 1].reading;
}

bool condition_holds(condition_t *condition, game_t *game)
{
    return is_surely(condition_evaluate(condition, game), true);
}

void condition_describe_values(const condition_t *condition, buffer_t *text)
{
    const char *joint = "";
    for (const condition_term_t *term = condition->items;
         term < condition->items + condition->count; term++) {
        const condition_term_t *first = condition->items;
        while (!bytes_equal(first->spelling, term->spelling)) {
            first++;
        }
        if (term->operation == VALUE && first == term) {
            buffer_format(text, "%s%.*s is ", joint, BYTES_ARGS(term->spelling));
            reading_describe(&term->reading, text);
            joint = ", ";
        }
    }
}

#include "wat/javascript.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

js_value_t js_number(const js_t *js, double number)
{
    return (js_value_t){JS_NUMBER, number, .start = js->stack.size};
}

bool js_is_true(js_value_t value)
{
    return value.type == JS_STRING ? value.characters.length != 0 : fabs(value.number) > 0;
}

void js_make_boolean(js_t *js, js_value_t *value, bool truth)
{
    buffer_truncate(&js->stack, value->start);
    *value = (js_value_t){JS_BOOLEAN, truth, .start = value->start};
}

void js_make_number(js_t *js, js_value_t *value)
{
    js->has_misused_string |= value->type == JS_STRING;
    buffer_truncate(&js->stack, value->start);
    *value = js_number(js, value->number);
}

void js_choose(js_t *js, bool wants_right, js_value_t *left, js_value_t right)
{
    size_t start = left->start;
    size_t size = wants_right ? js->stack.size - right.start : right.start - start;
    if (wants_right && size) {
        memmove(js->stack.data + start, js->stack.data + right.start, size);
    }
    buffer_truncate(&js->stack, start + size);
    *left = wants_right ? right : *left;
    left->start = start;
}

void js_add_number(buffer_t *out, double number)
{
    char text[32];
    int digits = DBL_DIG;
    do {
        snprintf(text, sizeof text, "%.*g", digits, number);
    } while (digits++ < DBL_DECIMAL_DIG && strtod(text, NULL) != number);
    buffer_add_text(out, text);
}

/* Puts its text at that place on the stack, unless it is a string already. */
static void make_string(js_t *js, js_value_t *value, size_t place)
{
    if (value->type == JS_STRING) {
        return;
    }
    buffer_t text = {0};
    double size = fabs(value->number);
    if (value->type == JS_BOOLEAN) {
        buffer_add_text(&text, js_is_true(*value) ? "true" : "false");
    } else {
        /* Outside this range, C writes an exponent where JavaScript does not. */
        js->has_misused_string |= size != 0 && !(size >= 1e-4 && size < 1e15);
        js_add_number(&text, size == 0 ? 0 : value->number);
    }
    size_t moved = js->stack.size - place;
    buffer_extend(&js->stack, text.size);
    memmove(js->stack.data + place + text.size, js->stack.data + place, moved);
    memcpy(js->stack.data + place, buffer_text(&text), text.size);
    value->characters = (wat_characters_t){text.size, (uint8_t)buffer_text(&text)[text.size - 1]};
    buffer_free(&text);
}

static void join(js_t *js, js_value_t *left, js_value_t right)
{
    make_string(js, &right, js->stack.size);
    make_string(js, left, left->start);
    wat_characters_t characters = right.characters.length ? right.characters : left->characters;
    characters.length = left->characters.length + right.characters.length;
    *left = (js_value_t){JS_STRING, NAN, left->start, characters};
}

static bool compare(js_t *js, wat_operator_t which, js_value_t left, js_value_t right)
{
    double x = left.number;
    double y = right.number;
    if (left.type == JS_STRING && right.type == JS_STRING) {
        bytes_t both = bytes_after(buffer_bytes(&js->stack), left.start);
        size_t size = right.start - left.start;
        x = bytes_compare((bytes_t){both.data, size}, bytes_after(both, size));
        y = 0;
    } else {
        js->has_misused_string |= left.type == JS_STRING || right.type == JS_STRING;
    }
    switch (which) {
    case OPERATOR_SAME:
    case OPERATOR_NOT_SAME:
        return (left.type == right.type && x == y) == (which == OPERATOR_SAME);
    case OPERATOR_EQUAL:
    case OPERATOR_NOT_EQUAL:
        return (x == y) == (which == OPERATOR_EQUAL);
    case OPERATOR_LESS:
        return x < y;
    case OPERATOR_AT_MOST:
        return x <= y;
    case OPERATOR_GREATER:
        return x > y;
    default:
        return x >= y;
    }
}

static uint32_t low_bits(js_t *js, double number)
{
    js->has_lost_bits |= number < -0x1p31 || number >= 0x1p32;
    return isfinite(number) ? (uint32_t)(int64_t)fmod(number, 0x1p32) : 0;
}

static double work_on_bits(js_t *js, wat_operator_t which, uint32_t x, uint32_t y)
{
    js->has_lost_bits |= which <= OPERATOR_SHIFT_RIGHT && y >= 32;
    switch (which) {
    case OPERATOR_SHIFT_UNSIGNED:
        return x >> y % 32;
    case OPERATOR_SHIFT_LEFT:
        return (int32_t)(x << y % 32);
    case OPERATOR_SHIFT_RIGHT:
        return (int32_t)x >> y % 32;
    case OPERATOR_OR:
        return (int32_t)(x | y);
    case OPERATOR_XOR:
        return (int32_t)(x ^ y);
    default:
        return (int32_t)(x & y);
    }
}

static double minimum(double x, double y)
{
    return isnan(x) || x < y || (x == y && signbit(x)) ? x : y;
}

static double calculate(js_t *js, wat_operator_t which, double x, double y)
{
    switch (which) {
    case OPERATOR_POWER:
        return fabs(x) == 1 && !isfinite(y) ? NAN : pow(x, y);
    case OPERATOR_MINIMUM:
        return minimum(x, y);
    case OPERATOR_MAXIMUM:
        return -minimum(-x, -y);
    case OPERATOR_ADD:
        return x + y;
    case OPERATOR_SUBTRACT:
        return x - y;
    case OPERATOR_MULTIPLY:
        return x * y;
    case OPERATOR_DIVIDE:
        return x / y;
    case OPERATOR_REMAINDER:
        return fmod(x, y);
    default:
        return work_on_bits(js, which, low_bits(js, x), low_bits(js, y));
    }
}

void js_apply(js_t *js, wat_operator_t which, js_value_t *left, js_value_t right)
{
    if (which <= OPERATOR_BOTH) {
        js_choose(js, js_is_true(*left) == (which == OPERATOR_BOTH), left, right);
    } else if (which <= OPERATOR_AT_LEAST) {
        js_make_boolean(js, left, compare(js, which, *left, right));
    } else if (which == OPERATOR_ADD && (left->type == JS_STRING || right.type == JS_STRING)) {
        join(js, left, right);
    } else {
        js_make_number(js, &right);
        js_make_number(js, left);
        left->number = calculate(js, which, left->number, right.number);
    }
}

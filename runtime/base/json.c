#include "base/json.h"

#include "base/alloc.h"
#include "base/text.h"

static void *allocate(size_t size)
{
    return alloc_resize(NULL, size, 1);
}

/* Otherwise jansson would quietly leave out whatever it had no memory for. */
__attribute__((constructor)) static void use_checked_allocation(void)
{
    json_set_alloc_funcs(allocate, free);
}

static bool is_within_depth(json_t *value, unsigned levels)
{
    if (!json_is_array(value) && !json_is_object(value)) {
        return true;
    }
    bool fits = levels > 0;
    for (size_t i = 0; fits && i < json_array_size(value); i++) {
        fits = is_within_depth(json_array_get(value, i), levels - 1);
    }
    for (void *at = json_object_iter(value); fits && at; at = json_object_iter_next(value, at)) {
        fits = is_within_depth(json_object_iter_value(at), levels - 1);
    }
    return fits;
}

json_t *json_from_bytes(bytes_t text, problem_t *problem)
{
    if (!text_check_encoding(text, problem)) {
        return NULL;
    }
    json_error_t error;
    json_t *value = json_loadb(text.size ? (const char *)text.data : "", text.size,
                               JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (!value && json_error_code(&error) != json_error_stack_overflow) {
        /* One line is often part of a file, whose own line number the caller adds. */
        if (text.size && memchr(text.data, '\n', text.size)) {
            problem_set(problem, STATUS_BAD_INPUT, "bad JSON at line %d, column %d: %s", error.line,
                        error.column, error.text);
        } else {
            problem_set(problem, STATUS_BAD_INPUT, "bad JSON at column %d: %s", error.column,
                        error.text);
        }
        return NULL;
    }
    if (!value || !is_within_depth(value, JSON_DEPTH_LIMIT)) {
        problem_set(problem, STATUS_BAD_INPUT, "the JSON is nested deeper than the limit of %d",
                    JSON_DEPTH_LIMIT);
        json_decref(value);
        return NULL;
    }
    return value;
}

json_t *json_from_text(bytes_t text)
{
    json_t *string = json_stringn(text.size ? (const char *)text.data : "", text.size);
    if (!string) {
        buffer_t mended = {0};
        text_add_utf8(&mended, text);
        string = json_stringn(buffer_text(&mended), mended.size);
        buffer_free(&mended);
    }
    return string;
}

bytes_t json_to_text(const json_t *value)
{
    return (bytes_t){(const uint8_t *)json_string_value(value), json_string_length(value)};
}

bool json_to_i64(const json_t *value, int64_t *number)
{
    if (json_is_integer(value)) {
        *number = json_integer_value(value);
        return true;
    }
    double real = json_real_value(value);
    if (!json_is_real(value) || real < -0x1p63 || real >= 0x1p63) {
        return false;
    }
    *number = (int64_t)real;
    return (double)*number == real;
}

static int add_piece(const char *piece, size_t size, void *out)
{
    buffer_add(out, piece, size);
    return 0;
}

void json_add_to_buffer(buffer_t *out, const json_t *value, size_t flags)
{
    json_dump_callback(value, add_piece, out, flags | JSON_ENCODE_ANY);
}

const char *json_text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_int_t json_number_in(const json_t *object, const char *key)
{
    int64_t number;
    return json_to_i64(json_object_get(object, key), &number) ? number : 0;
}

/* Between jansson and this program's bytes, text and limits. */
#pragma once

#include <jansson.h>

#include "base/bytes.h"

enum { JSON_DEPTH_LIMIT = 64 };

/* Any one value. NULL, with status 2, for UTF-16, bad syntax, a repeated key or nesting past the
 * limit. */
json_t *json_from_bytes(bytes_t text, problem_t *problem);
/* A string, whatever the bytes: those that are not UTF-8 become U+FFFD. */
json_t *json_from_text(bytes_t text);
/* Empty unless the value is a string. */
bytes_t json_to_text(const json_t *value);
/* Takes a whole number however it is written: 2, 2.0 or 2e3. */
MUST_USE bool json_to_i64(const json_t *value, int64_t *number);
/* A member of an object: NULL unless it is a string, and 0 unless it is a whole number. */
const char *json_text_in(const json_t *object, const char *key);
json_int_t json_number_in(const json_t *object, const char *key);
/* `flags` are jansson's. */
void json_add_to_buffer(buffer_t *out, const json_t *value, size_t flags);

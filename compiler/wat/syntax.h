/* As much of WAT's syntax as the preprocessor needs. Each `take` advances the text past what it
 * matched, and leaves it alone otherwise. */
#pragma once

#include "base/bytes.h"

static inline bytes_t wat_take(bytes_t *text, size_t size)
{
    bytes_t taken = {text->data, size};
    if (size) {
        *text = (bytes_t){text->data + size, text->size - size};
    }
    return taken;
}

static inline bool wat_starts_with(bytes_t text, const char *start)
{
    return text.size >= strlen(start) && !memcmp(text.data, start, strlen(start));
}

static inline bool wat_take_text(bytes_t *text, const char *expected)
{
    return wat_starts_with(*text, expected) && wat_take(text, strlen(expected)).size;
}

void wat_skip_spaces(bytes_t *text);
/* A keyword, number or $identifier; empty if none starts here. */
bytes_t wat_take_token(bytes_t *text);
/* Letters, digits and underscores, which is what the macros call a name. */
bytes_t wat_take_name(bytes_t *text);

/* From an opening quote of either kind. False, having taken the rest of the line, if it is open. */
bool wat_take_quoted(bytes_t *text);
/* Takes a comment, or the rest of one if `*depth` block comments are open. */
bool wat_take_comment(bytes_t *text, size_t *depth);
/* Passes over spaces and comments, then takes a token, a string or else one character. Empty at the
 * end of the text. */
bytes_t wat_take_lexeme(bytes_t *text);

/* Digits and underscores, in decimal or after 0x. False if it is not that or exceeds 64 bits. */
MUST_USE bool wat_to_unsigned(bytes_t text, uint64_t *value);
/* Appends a string in quotes. */
void wat_add_quoted(buffer_t *out, bytes_t text);

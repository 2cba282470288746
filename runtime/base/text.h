/* Text from guests and users: UTF-8, escaping, lines and numbers. */
#pragma once

#include "base/bytes.h"
/* This header is installed, and programs rely on it for these two as well. */
#include "base/nearest.h"
#include "base/path.h"

enum { TEXT_REPLACEMENT = 0xFFFD, TEXT_LINE_LIMIT = 1 << 20 };

/* Takes one character from non-empty text; a bad sequence gives U+FFFD, as in a browser. */
uint32_t text_take_character(bytes_t *text);
bool text_is_utf8(bytes_t text);

void text_add_character(buffer_t *out, uint32_t character);
/* Each appends valid UTF-8, whatever the bytes. */
void text_add_utf8(buffer_t *out, bytes_t text);
void text_add_utf16(buffer_t *out, bytes_t little_endian);
/* The same on one line, with control characters spelt out so that no terminal obeys them. */
void text_add_escaped(buffer_t *out, bytes_t text);
/* For a log: the same, but tabs and newlines are kept, and a newline follows. Every line begins
 * with the prefix, so that none can pass for another writer's. */
void text_add_log_lines(buffer_t *out, const char *prefix, bytes_t text);

/* Status 2 if a user's file, or a line of it, is UTF-16 or UTF-32, with or without a byte-order
 * mark. The message names the encoding and the remedy; the caller adds the file's name. */
MUST_USE bool text_check_encoding(bytes_t text, problem_t *problem);
/* Drops a byte-order mark. */
bytes_t text_without_mark(bytes_t text);
bytes_t text_trimmed(bytes_t text);
/* Takes a line without its LF, CRLF or CR. False when no text is left. */
bool text_take_line(bytes_t *text, bytes_t *line);
/* Takes a run of characters other than white space. False when there is none. */
bool text_take_word(bytes_t *text, bytes_t *word);
/* The quote that would close the one that the text starts with, or NULL. Editors curl them. */
const char *text_closing_quote(bytes_t text);
/* Takes what is in the quotes that the text starts with, if it does. */
bool text_take_quoted(bytes_t *text, bytes_t *inside);
/* Splits at the first `separator`. False, and nothing set, when there is none. */
bool text_split(bytes_t text, char separator, bytes_t *before, bytes_t *after);
/* Compares without regard to the case of ASCII letters. */
bool text_is_word(bytes_t text, const char *word);
/* Whether the name is exactly one of the words, which are separated by white space. */
bool text_lists_word(const char *words, const char *name);

/* All of the text must be a decimal number that fits. */
MUST_USE bool text_to_u64(bytes_t text, uint64_t *value);
MUST_USE bool text_to_i64(bytes_t text, int64_t *value);

#include "wat/syntax.h"

#include <ctype.h>

static bytes_t take_while(bytes_t *text, int (*belongs)(int))
{
    size_t size = 0;
    while (size < text->size && belongs(text->data[size])) {
        size++;
    }
    return wat_take(text, size);
}

static int is_in_token(int character)
{
    return isalnum(character) || (isgraph(character) && !strchr("\"(),;[]{}", character));
}

static int is_in_name(int character)
{
    return isalnum(character) || character == '_';
}

static int is_in_line(int character)
{
    return character != '\n';
}

void wat_skip_spaces(bytes_t *text)
{
    take_while(text, isspace);
}

bytes_t wat_take_token(bytes_t *text)
{
    return take_while(text, is_in_token);
}

bytes_t wat_take_name(bytes_t *text)
{
    return take_while(text, is_in_name);
}

bool wat_take_quoted(bytes_t *text)
{
    uint8_t quote = wat_take(text, 1).data[0];
    bool is_escaped = false;
    while (text->size && is_in_line(text->data[0])) {
        uint8_t character = wat_take(text, 1).data[0];
        if (character == quote && !is_escaped) {
            return true;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    return false;
}

bool wat_take_comment(bytes_t *text, size_t *depth)
{
    if (!*depth && wat_starts_with(*text, ";;")) {
        take_while(text, is_in_line);
        return true;
    }
    if (!*depth && !wat_starts_with(*text, "(;")) {
        return false;
    }
    do {
        if (wat_take_text(text, "(;")) {
            ++*depth;
        } else if (wat_take_text(text, ";)")) {
            --*depth;
        } else if (text->size) {
            wat_take(text, 1);
        }
    } while (*depth && text->size);
    return true;
}

bytes_t wat_take_lexeme(bytes_t *text)
{
    size_t comment_depth = 0;
    do {
        wat_skip_spaces(text);
    } while (text->size && wat_take_comment(text, &comment_depth));
    bytes_t lexeme = *text;
    if (wat_starts_with(*text, "\"")) {
        wat_take_quoted(text);
    } else if (text->size && !wat_take_token(text).size) {
        wat_take(text, 1);
    }
    lexeme.size -= text->size;
    return lexeme;
}

bool wat_to_unsigned(bytes_t text, uint64_t *value)
{
    bool is_hex = wat_take_text(&text, "0x") || wat_take_text(&text, "0X");
    bool follows_digit = false;
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        int character = tolower(text.data[i]);
        if (character == '_' && follows_digit) {
            follows_digit = false;
            continue;
        }
        follows_digit = is_hex ? isxdigit(character) : isdigit(character);
        int digit = isdigit(character) ? character - '0' : character - 'a' + 10;
        if (!follows_digit || __builtin_mul_overflow(*value, is_hex ? 16 : 10, value) ||
            __builtin_add_overflow(*value, digit, value)) {
            return false;
        }
    }
    return follows_digit;
}

void wat_add_quoted(buffer_t *out, bytes_t text)
{
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') {
            buffer_format(out, "\\%02x", byte);
        } else {
            buffer_add_byte(out, byte);
        }
    }
    buffer_add_byte(out, '"');
}

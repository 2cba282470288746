/* Plain WAT that commands can refer to: immutable globals, parameters and locals. */
#include "wat/macros.h"
#include "wat/syntax.h"

static bool take_symbol(bytes_t *text, const char *symbol)
{
    wat_skip_spaces(text);
    return wat_take_text(text, symbol);
}

static bytes_t take_word(bytes_t *text)
{
    wat_skip_spaces(text);
    return wat_take_token(text);
}

static bool skip_exports(bytes_t *text)
{
    while (take_symbol(text, "(export")) {
        wat_skip_spaces(text);
        if (!wat_starts_with(*text, "\"") || !wat_take_quoted(text) || !take_symbol(text, ")")) {
            return false;
        }
    }
    return true;
}

/* After `(global`: $name T (T.const V)) */
static void note_global(wat_macros_t *macros, bytes_t *text)
{
    bytes_t name = take_word(text);
    if (!wat_take_text(&name, "$") || !skip_exports(text)) {
        return;
    }
    bytes_t type = take_word(text);
    if (!type.size || !take_symbol(text, "(") || !bytes_equal(wat_take_name(text), type) ||
        !wat_take_text(text, ".const")) {
        return;
    }
    bytes_t digits = take_word(text);
    bool is_negative = wat_take_text(&digits, "-");
    if (!is_negative) {
        wat_take_text(&digits, "+");
    }
    uint64_t value;
    if (wat_to_unsigned(digits, &value) && take_symbol(text, ")") && take_symbol(text, ")")) {
        wat_names_set(&macros->constants, name, (int64_t)(is_negative ? 0 - value : value));
    }
}

/* Takes the text up to the next opening parenthesis, and the keyword after it. */
static bool take_opening(bytes_t *text, bytes_t *keyword)
{
    const uint8_t *found = text->size ? memchr(text->data, '(', text->size) : NULL;
    if (found) {
        wat_take(text, (size_t)(found - text->data) + 1);
        *keyword = wat_take_token(text);
    }
    return found;
}

void wat_note_declarations(wat_macros_t *macros, bytes_t line)
{
    bytes_t keyword;
    for (bytes_t rest = line; take_opening(&rest, &keyword);) {
        if (bytes_equal_text(keyword, "func")) {
            wat_names_clear(&macros->locals);
        }
    }
    for (bytes_t rest = line; take_opening(&rest, &keyword);) {
        if (bytes_equal_text(keyword, "global")) {
            note_global(macros, &rest);
        } else if (bytes_equal_text(keyword, "local") || bytes_equal_text(keyword, "param")) {
            bytes_t name = take_word(&rest);
            if (wat_starts_with(name, "$")) {
                wat_names_set(&macros->locals, name, 0);
            }
        }
    }
}

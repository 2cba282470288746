#include "wat/literals.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "wat/syntax.h"

#define REFUSE(...) FAIL(problem, STATUS_BAD_INPUT, __VA_ARGS__)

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

bool wat_take_literal(bytes_t *text, wat_characters_t *characters, buffer_t *bytes,
                      problem_t *problem)
{
    bytes_t whole = *text;
    if (!wat_take_quoted(text)) {
        return REFUSE("%.*s has no closing quote", BYTES_ARGS(whole));
    }
    whole.size -= text->size;
    bytes_t inside = {whole.data + 1, whole.size - 2};
    if (!text_is_utf8(inside)) {
        return REFUSE("a literal is not UTF-8; write other bytes as \\xHH");
    }
    for (*characters = (wat_characters_t){0}; inside.size; characters->length++) {
        if (!wat_take_text(&inside, "\\")) {
            characters->last = text_take_character(&inside);
            text_add_character(bytes, characters->last);
        } else if (!take_escape(&inside, &characters->last, bytes)) {
            return REFUSE("bad escape in %.*s; there are \\0 \\b \\f \\n \\r \\t \\v \\\\ \\' \\\" "
                          "\\xHH \\uHHHH and \\u{H...}",
                          BYTES_ARGS(whole));
        }
    }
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

/* After 0b or 0o. */
static bool read_small_base(const char *digits, uint64_t *integer)
{
    int letter = digits[0] == '0' ? tolower((unsigned char)digits[1]) : 0;
    if ((letter != 'b' && letter != 'o') || !digits[2] ||
        digits[2 + strspn(digits + 2, letter == 'b' ? "01" : "01234567")]) {
        return false;
    }
    errno = 0;
    *integer = strtoull(digits + 2, NULL, letter == 'b' ? 2 : 8);
    return !errno;
}

bool wat_take_numeral(bytes_t *text, wat_numeral_t *numeral, buffer_t *digits, problem_t *problem)
{
    bytes_t written = take_numeral(text);
    buffer_truncate(digits, 0);
    for (size_t i = 0; i < written.size; i++) {
        buffer_add(digits, written.data + i, written.data[i] != '_');
    }
    const char *plain = buffer_text(digits);
    *numeral = (wat_numeral_t){0};
    if (wat_to_unsigned(written, &numeral->integer) || read_small_base(plain, &numeral->integer)) {
        numeral->number = (double)numeral->integer;
        return written.size == 1 || written.data[0] != '0' || !isdigit(written.data[1]) ||
               REFUSE("%.*s could be octal or decimal; drop the leading zero", BYTES_ARGS(written));
    }
    char *end;
    *numeral = (wat_numeral_t){true, .number = strtod(plain, &end)};
    return (!*end && strpbrk(plain, ".eE") && !strpbrk(plain, "xX")) ||
           REFUSE("%.*s is not a decimal, 0x, 0o or 0b number that fits in 64 bits",
                  BYTES_ARGS(written));
}

#include "base/text.h"

#include <ctype.h>

enum { INVALID = 0x110000 };

static uint32_t decode(bytes_t *text)
{
    uint8_t lead = text->data[0];
    *text = bytes_after(*text, 1);
    if (lead < 0x80) {
        return lead;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return INVALID;
    }
    unsigned following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    uint32_t character = lead & (0x3Fu >> following);
    /* The second byte's range rules out long forms, surrogates and values past U+10FFFF. */
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (; following; following--, lowest = 0x80, highest = 0xBF) {
        if (!text->size || text->data[0] < lowest || text->data[0] > highest) {
            return INVALID;
        }
        character = character << 6 | (text->data[0] & 0x3Fu);
        *text = bytes_after(*text, 1);
    }
    return character;
}

uint32_t text_take_character(bytes_t *text)
{
    uint32_t character = decode(text);
    return character == INVALID ? TEXT_REPLACEMENT : character;
}

bool text_is_utf8(bytes_t text)
{
    while (text.size) {
        if (decode(&text) == INVALID) {
            return false;
        }
    }
    return true;
}

void text_add_character(buffer_t *out, uint32_t character)
{
    if (character >= INVALID || (character >= 0xD800 && character < 0xE000)) {
        character = TEXT_REPLACEMENT;
    }
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    uint8_t *bytes = buffer_extend(out, following + 1);
    for (size_t i = following; i; i--, character >>= 6) {
        bytes[i] = (uint8_t)(0x80 | (character & 0x3F));
    }
    bytes[0] = (uint8_t)(leads[following] | character);
}

void text_add_utf8(buffer_t *out, bytes_t text)
{
    while (text.size) {
        text_add_character(out, decode(&text));
    }
}

void text_add_utf16(buffer_t *out, bytes_t little_endian)
{
    bytes_t text = little_endian;
    while (text.size >= 2) {
        uint32_t unit = load_u16(text.data);
        text = bytes_after(text, 2);
        bool leads_pair = (unit & 0xFC00) == 0xD800;
        if (leads_pair && text.size >= 2 && (load_u16(text.data) & 0xFC00) == 0xDC00) {
            unit = 0x10000 + ((unit & 0x3FF) << 10) + (load_u16(text.data) & 0x3FFu);
            text = bytes_after(text, 2);
        }
        text_add_character(out, unit);
    }
    if (text.size) {
        text_add_character(out, TEXT_REPLACEMENT);
    }
}

void text_add_escaped(buffer_t *out, bytes_t text)
{
    while (text.size) {
        uint32_t character = text_take_character(&text);
        bool reorders_text = (character >= 0x2028 && character <= 0x202E) ||
                             (character >= 0x2066 && character <= 0x2069);
        if (character == '\n') {
            buffer_add_text(out, "\\n");
        } else if (character < 0x20 || (character >= 0x7F && character < 0xA0)) {
            buffer_format(out, "\\x%02x", character);
        } else if (reorders_text) {
            buffer_format(out, "\\u%04x", character);
        } else {
            text_add_character(out, character);
        }
    }
}

void text_add_log_lines(buffer_t *out, const char *prefix, bytes_t text)
{
    for (bool has_more = true; has_more;) {
        bytes_t line = text;
        has_more = text_split(text, '\n', &line, &text);
        buffer_add_text(out, prefix);
        for (bytes_t column; text_split(line, '\t', &column, &line);) {
            text_add_escaped(out, column);
            buffer_add_byte(out, '\t');
        }
        text_add_escaped(out, line);
        buffer_add_byte(out, '\n');
    }
}

/* Whether text in units of that size begins with a byte-order mark, or with ASCII. */
static bool is_in_units(bytes_t text, size_t unit_size, bool is_big_endian)
{
    enum { MARK = 0xFEFF, SAMPLE_UNITS = 32 };
    size_t count = text.size / unit_size;
    size_t ascii_count = 0;
    for (size_t i = 0; i < count && i < SAMPLE_UNITS; i++) {
        uint32_t unit = 0;
        for (size_t j = 0; j < unit_size; j++) {
            unit = unit << 8 | text.data[i * unit_size + (is_big_endian ? j : unit_size - 1 - j)];
        }
        if (!i && unit == MARK) {
            return true;
        }
        bool is_ascii = unit < 0x80 && (isprint((int)unit) || isspace((int)unit));
        if (!unit || (!i && !is_ascii)) {
            return false;
        }
        ascii_count += is_ascii;
    }
    /* One such unit among others is more likely a stray NUL. */
    return ascii_count > (count > 1);
}

bool text_check_encoding(bytes_t text, problem_t *problem)
{
    for (size_t unit_size = 4; unit_size >= 2; unit_size /= 2) {
        if (is_in_units(text, unit_size, false) || is_in_units(text, unit_size, true)) {
            return FAIL(problem, STATUS_BAD_INPUT, "the text is UTF-%zu; save it as UTF-8",
                        8 * unit_size);
        }
    }
    return true;
}

bytes_t text_without_mark(bytes_t text)
{
    return text.size >= 3 && !memcmp(text.data, "\xEF\xBB\xBF", 3) ? bytes_after(text, 3) : text;
}

/* Text pasted from a web page or a chat has no-break spaces where it shows spaces. */
static size_t size_of_leading_space(bytes_t text)
{
    bool is_no_break = text.size >= 2 && text.data[0] == 0xC2 && text.data[1] == 0xA0;
    return is_no_break ? 2 : text.size && isspace(text.data[0]);
}

static size_t size_of_trailing_space(bytes_t text)
{
    bool is_no_break =
        text.size >= 2 && size_of_leading_space(bytes_after(text, text.size - 2)) == 2;
    return is_no_break ? 2 : text.size && isspace(text.data[text.size - 1]);
}

bytes_t text_trimmed(bytes_t text)
{
    while (size_of_leading_space(text)) {
        text = bytes_after(text, size_of_leading_space(text));
    }
    while (size_of_trailing_space(text)) {
        text.size -= size_of_trailing_space(text);
    }
    return text;
}

bool text_take_line(bytes_t *text, bytes_t *line)
{
    if (!text->size) {
        return false;
    }
    size_t end = 0;
    while (end < text->size && text->data[end] != '\n' && text->data[end] != '\r') {
        end++;
    }
    *line = (bytes_t){text->data, end};
    if (end + 1 < text->size && text->data[end] == '\r' && text->data[end + 1] == '\n') {
        end++;
    }
    *text = bytes_after(*text, end < text->size ? end + 1 : end);
    return true;
}

bool text_take_word(bytes_t *text, bytes_t *word)
{
    *text = text_trimmed(*text);
    size_t end = 0;
    while (end < text->size && !size_of_leading_space(bytes_after(*text, end))) {
        end++;
    }
    *word = (bytes_t){text->data, end};
    *text = bytes_after(*text, end);
    return end > 0;
}

const char *text_closing_quote(bytes_t text)
{
    static const char *const pairs[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        size_t size = strlen(pairs[i][0]);
        if (text.size >= size && !memcmp(text.data, pairs[i][0], size)) {
            return pairs[i][1];
        }
    }
    return NULL;
}

bool text_take_quoted(bytes_t *text, bytes_t *inside)
{
    const char *quote = text_closing_quote(*text);
    size_t size = quote ? strlen(quote) : 0;
    for (size_t end = size; quote && end + size <= text->size; end++) {
        if (!memcmp(text->data + end, quote, size)) {
            *inside = (bytes_t){text->data + size, end - size};
            *text = bytes_after(*text, end + size);
            return true;
        }
    }
    return false;
}

bool text_split(bytes_t text, char separator, bytes_t *before, bytes_t *after)
{
    const uint8_t *found = text.size ? memchr(text.data, separator, text.size) : NULL;
    if (!found) {
        return false;
    }
    *before = (bytes_t){text.data, (size_t)(found - text.data)};
    *after = bytes_after(text, before->size + 1);
    return true;
}

bool text_lists_word(const char *words, const char *name)
{
    bytes_t rest = bytes_of_text(words);
    for (bytes_t word; text_take_word(&rest, &word);) {
        if (bytes_equal_text(word, name)) {
            return true;
        }
    }
    return false;
}

bool text_is_word(bytes_t text, const char *word)
{
    if (text.size != strlen(word)) {
        return false;
    }
    for (size_t i = 0; i < text.size; i++) {
        if (tolower(text.data[i]) != tolower((uint8_t)word[i])) {
            return false;
        }
    }
    return true;
}

bool text_to_u64(bytes_t text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!isdigit(text.data[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.data[i] - '0', &sum)) {
            return false;
        }
    }
    *value = sum;
    return text.size > 0;
}

bool text_to_i64(bytes_t text, int64_t *value)
{
    bool negative = text.size && text.data[0] == '-';
    bool has_sign = negative || (text.size && text.data[0] == '+');
    uint64_t magnitude;
    if (!text_to_u64(bytes_after(text, has_sign), &magnitude) ||
        magnitude > (uint64_t)INT64_MAX + negative) {
        return false;
    }
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

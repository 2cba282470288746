#include "hosts/names.h"

#include <ctype.h>
#include <stdio.h>

#include "base/text.h"

sdk_name_t sdk_name_format(const char *format, ...)
{
    sdk_name_t name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

/* For any letter but the first. An acronym is one word: readUTFText is read, UTF, Text. */
static bool starts_word(const unsigned char *letter)
{
    return letter[-1] == '_' || (isupper(*letter) && (islower(letter[-1]) || islower(letter[1])));
}

sdk_name_t sdk_recase(const char *name, sdk_case_t style)
{
    if (style == CASE_KEPT) {
        return sdk_name_format("%s", name);
    }
    sdk_name_t result = {""};
    size_t size = 0;
    for (const unsigned char *at = (const unsigned char *)name;
         *at && size + 2 < sizeof result.text; at++) {
        if (*at == '_') {
            continue;
        }
        bool is_break = size && starts_word(at);
        if (is_break && (style == CASE_SNAKE || style == CASE_UPPER)) {
            result.text[size++] = '_';
        }
        bool is_capital = style == CASE_UPPER || (style == CASE_PASCAL && (is_break || !size)) ||
                          (style == CASE_CAMEL && is_break);
        result.text[size++] = (char)(is_capital ? toupper(*at) : tolower(*at));
    }
    return result;
}

static bool all_share(const api_part_t *values, size_t length)
{
    for (const api_part_t *value = values; value->name; value++) {
        if (strncmp(value->name, values->name, length) != 0 ||
            !isalpha((unsigned char)value->name[length])) {
            return false;
        }
    }
    return true;
}

size_t sdk_shared_prefix(const api_part_t *values)
{
    size_t prefix = 0;
    for (size_t i = 0; values->name && values->name[i]; i++) {
        if (values->name[i] == '_' && all_share(values, i + 1)) {
            prefix = i + 1;
        }
    }
    return prefix;
}

#include "timeline/value_path.h"

#include <ctype.h>

#include "base/text.h"

static bool take(bytes_t *text, char mark)
{
    bool is_there = text->size && text->data[0] == (uint8_t)mark;
    *text = bytes_after(*text, is_there);
    return is_there;
}

static bytes_t take_word(bytes_t *text)
{
    bytes_t word = {text->data, 0};
    while (word.size < text->size && (isalnum(word.data[word.size]) ||
                                      word.data[word.size] == '_' || word.data[word.size] == '$')) {
        word.size++;
    }
    *text = bytes_after(*text, word.size);
    return word;
}

bytes_t path_take_name(bytes_t *text)
{
    return text->size && !isdigit(text->data[0]) ? take_word(text) : (bytes_t){text->data, 0};
}

bool path_take_number(bytes_t *text, uint64_t *number)
{
    bytes_t rest = *text;
    bytes_t word = take_word(&rest);
    bool is_hexadecimal = word.size > 2 && word.data[0] == '0' && tolower(word.data[1]) == 'x';
    bool ok = is_hexadecimal || text_to_u64(word, number);
    for (size_t i = 2; is_hexadecimal && i < word.size; i++) {
        int digit = tolower(word.data[i]);
        *number = i == 2 ? 0 : *number;
        ok = ok && isxdigit(digit) && *number >> 60 == 0;
        *number = *number << 4 | (uint64_t)((isdigit(digit) ? digit - '0' : digit - 'a' + 10) & 15);
    }
    *text = ok ? rest : *text;
    return ok;
}

bool path_take_step(bytes_t *text, path_step_t *step)
{
    bytes_t rest = *text;
    *step = (path_step_t){0};
    bool ok = false;
    if (take(&rest, '.')) {
        step->name = take_word(&rest);
        ok = step->name.size;
    } else if (take(&rest, '[')) {
        rest = text_trimmed(rest);
        step->is_index = !take(&rest, '"');
        ok = step->is_index ? path_take_number(&rest, &step->index)
                            : text_split(rest, '"', &step->name, &rest);
        rest = text_trimmed(rest);
        ok = ok && take(&rest, ']');
    }
    *text = ok ? bytes_after(*text, (size_t)(rest.data - text->data)) : *text;
    return ok;
}

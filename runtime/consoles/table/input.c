#include "consoles/table/input.h"

#include <ctype.h>
#include <math.h>

#include "base/text.h"

enum { LONGEST_QUOTED_VALUE = 64 };

static const char *const shape_names[] = {
    [SHAPE_TEXT] = "a string",
    [SHAPE_INTEGER] = "a whole number",
    [SHAPE_NUMBER] = "a number",
    [SHAPE_TEXT_LIST] = "a list of strings",
    [SHAPE_INTEGER_LIST] = "a list of whole numbers",
    [SHAPE_NUMBER_LIST] = "a list of numbers",
};

static bool has_shape(const json_t *value, table_shape_t shape)
{
    int64_t integer;
    switch (shape) {
    case SHAPE_TEXT:
        return json_is_string(value);
    case SHAPE_INTEGER:
        return json_to_i64(value, &integer);
    case SHAPE_NUMBER:
        return json_is_number(value);
    default:
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (!has_shape(json_array_get(value, i), table_item_shape(shape))) {
                return false;
            }
        }
        return json_is_array(value);
    }
}

bool table_pack(const table_declarations_t *all, bytes_t name, json_t *arguments, buffer_t *input,
                problem_t *problem)
{
    const table_declaration_t *at = table_find(all, ROLE_COMMAND, name);
    while (at && (at = table_next_argument(all, at))) {
        const json_t *value = json_object_get(arguments, buffer_text(&at->name));
        if (value && !has_shape(value, at->shape)) {
            return FAIL(problem, STATUS_BAD_INPUT, "%.*s: '%s' must be %s", BYTES_ARGS(name),
                        buffer_text(&at->name), shape_names[at->shape]);
        }
    }
    size_t start = input->size;
    json_t *command =
        json_pack("[oo]", json_from_text(name), arguments ? json_incref(arguments) : json_object());
    json_add_to_buffer(input, command, JSON_COMPACT);
    json_decref(command);
    if (input->size - start > TEXT_LINE_LIMIT) {
        buffer_truncate(input, start);
        return FAIL(problem, STATUS_BAD_INPUT, "the command is larger than the limit of 1 MiB");
    }
    return true;
}

json_t *table_unpack(bytes_t input)
{
    problem_t ignored;
    json_t *command = input.size ? json_from_bytes(input, &ignored) : NULL;
    if (!json_is_string(json_array_get(command, 0)) ||
        !json_is_object(json_array_get(command, 1))) {
        json_decref(command);
        return NULL;
    }
    return command;
}

void table_unpack_request(bytes_t input, buffer_t *request)
{
    json_t *command = table_unpack(input);
    json_t *object = json_pack("{ssss}", "type", "command", "command", "step");
    if (command) {
        json_object_set(object, "command", json_array_get(command, 0));
        json_object_set(object, "args", json_array_get(command, 1));
    }
    json_add_to_buffer(request, object, JSON_COMPACT | JSON_ENSURE_ASCII);
    buffer_add_byte(request, '\n');
    json_decref(object);
    json_decref(command);
}

static json_t *read_number(bytes_t text)
{
    char *copy = alloc_format("%.*s", BYTES_ARGS(text));
    char *end;
    double number = strtod(copy, &end);
    bool is_whole_text = text.size && (size_t)(end - copy) == text.size;
    free(copy);
    return is_whole_text && isfinite(number) ? json_real(number) : NULL;
}

/* A value, or one item of a list. */
static json_t *read_item(const table_declaration_t *declaration, bytes_t text, problem_t *problem)
{
    table_shape_t shape = table_item_shape(declaration->shape);
    json_t *value = NULL;
    int64_t integer;
    if (shape == SHAPE_TEXT) {
        value = text_is_utf8(text) ? json_from_text(text) : NULL;
    } else if (text_to_i64(text_trimmed(text), &integer)) {
        value = json_integer(integer);
    } else if (shape == SHAPE_NUMBER) {
        value = read_number(text_trimmed(text));
    }
    if (!value) {
        text.size = text.size < LONGEST_QUOTED_VALUE ? text.size : LONGEST_QUOTED_VALUE;
        problem_set(problem, STATUS_BAD_INPUT, "%s: '%.*s' is not %s",
                    buffer_text(&declaration->name), BYTES_ARGS(text),
                    shape == SHAPE_TEXT ? "UTF-8 text" : shape_names[shape]);
    }
    return value;
}

/* Frees the list, and returns NULL, if the text does not fit it. */
static json_t *with_item(json_t *list, const table_declaration_t *declaration, bytes_t text,
                         problem_t *problem)
{
    if (json_array_append_new(list, read_item(declaration, text, problem))) {
        json_decref(list);
        return NULL;
    }
    return list;
}

json_t *table_read_parameter(const table_declaration_t *parameter, bytes_t text, problem_t *problem)
{
    if (!table_shape_is_list(parameter->shape)) {
        return read_item(parameter, text, problem);
    }
    json_t *list = json_array();
    for (bool has_more = text_trimmed(text).size > 0; list && has_more;) {
        bytes_t item = text;
        has_more = text_split(text, ',', &item, &text);
        list = with_item(list, parameter, text_trimmed(item), problem);
    }
    return list;
}

static bool skip_if(bytes_t *line, bool (*is_skipped)(uint8_t))
{
    bool skips = line->size && is_skipped(line->data[0]);
    if (skips) {
        *line = (bytes_t){line->data + 1, line->size - 1};
    }
    return skips;
}

static bool is_separator(uint8_t byte)
{
    return isspace(byte) || byte == ',';
}

static bool is_in_word(uint8_t byte)
{
    return !is_separator(byte);
}

/* Skips to the next word. False if there is none. */
static bool find_word(bytes_t *line)
{
    while (skip_if(line, is_separator)) {
    }
    return line->size > 0;
}

static bool take_quoted(bytes_t *line, bytes_t *word)
{
    return line->data[0] == '"' &&
           text_split((bytes_t){line->data + 1, line->size - 1}, '"', word, line);
}

static bytes_t take_word(bytes_t *line)
{
    bytes_t word = *line;
    if (!take_quoted(line, &word)) {
        while (skip_if(line, is_in_word)) {
        }
        word.size -= line->size;
    }
    return word;
}

static bool take_comma(bytes_t *line)
{
    *line = text_trimmed(*line);
    return line->size && line->data[0] == ',';
}

/* The last argument takes the rest of the line. An earlier list goes on while commas join it. */
static json_t *take_argument(const table_declaration_t *argument, bool is_last, bytes_t *line,
                             problem_t *problem)
{
    if (table_shape_is_list(argument->shape)) {
        json_t *list = json_array();
        do {
            list = with_item(list, argument, take_word(line), problem);
        } while (list && (is_last || take_comma(line)) && find_word(line));
        return list;
    }
    bytes_t text = *line;
    if (!is_last || argument->shape != SHAPE_TEXT) {
        text = take_word(line);
    } else if (!take_quoted(line, &text)) {
        line->size = 0;
    }
    return read_item(argument, text, problem);
}

/* People do not mind their capitals, so a name that differs only in those will do. */
static const table_declaration_t *find_typed(const table_declarations_t *all, bytes_t name)
{
    const table_declaration_t *found = table_find(all, ROLE_COMMAND, name);
    for (size_t i = 0; !found && i < all->count; i++) {
        const table_declaration_t *at = &all->items[i];
        found = at->role == ROLE_COMMAND && text_is_word(name, buffer_text(&at->name)) ? at : NULL;
    }
    return found;
}

bool table_pack_typed(const table_declarations_t *all, bytes_t line, buffer_t *input,
                      problem_t *problem)
{
    bytes_t name;
    text_take_word(&line, &name);
    const table_declaration_t *command = find_typed(all, name);
    if (!command) {
        return table_unknown(all, ROLE_COMMAND, name, problem);
    }
    json_t *arguments = json_object();
    bool ok = true;
    const table_declaration_t *at = command;
    while (ok && (at = table_next_argument(all, at)) && find_word(&line)) {
        json_t *value = take_argument(at, !table_next_argument(all, at), &line, problem);
        ok = !json_object_set_new(arguments, buffer_text(&at->name), value);
    }
    if (ok && find_word(&line)) {
        ok = FAIL(problem, STATUS_BAD_INPUT, "that is more than '%s' takes; see 'help %s'",
                  buffer_text(&command->name), buffer_text(&command->name));
    }
    ok = ok && table_pack(all, buffer_bytes(&command->name), arguments, input, problem);
    json_decref(arguments);
    return ok;
}

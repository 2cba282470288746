#include "commands/tournament/csv.h"

#include "base/alloc.h"
#include "base/text.h"

/* Some spreadsheets take the full-width forms too. */
static bool starts_formula(uint32_t character)
{
    enum { FULL_WIDTH_OFFSET = 0xFEE0 };
    uint32_t plain = character > FULL_WIDTH_OFFSET ? character - FULL_WIDTH_OFFSET : character;
    return plain == '=' || plain == '+' || plain == '-' || plain == '@';
}

/* An apostrophe makes a formula into text. One that splits rows at semicolons ignores our quotes,
 * so a cell may seem to begin in the middle of this one. */
static void add_text(buffer_t *out, const char *text)
{
    buffer_t escaped = {0};
    text_add_escaped(&escaped, bytes_of_text(text));
    buffer_add_byte(out, '"');
    bool may_begin = true;
    for (bytes_t rest = buffer_bytes(&escaped); rest.size;) {
        uint32_t character = text_take_character(&rest);
        buffer_add_text(out, character == '"'                         ? "\""
                             : may_begin && starts_formula(character) ? "'"
                                                                      : "");
        text_add_character(out, character);
        may_begin = character == ';' || character == ',' ||
                    (may_begin && (character == ' ' || character == '"'));
    }
    buffer_add_byte(out, '"');
    buffer_free(&escaped);
}

/* Anything else is an empty cell. */
static void add_cell(buffer_t *out, const json_t *value, const char *after)
{
    if (json_is_string(value)) {
        add_text(out, json_string_value(value));
    } else if (json_is_number(value)) {
        buffer_format(out, "%.12g", json_number_value(value));
    }
    buffer_add_text(out, after);
}

static const char *const first_keys[] = {"rank", "file", "hash", "name", "version", "mean"};
static const char *const last_keys[] = {"seeds", "matches", "wins", "faults", "missed_turns"};

static void add_heading(buffer_t *out, const json_t *maps)
{
    for (size_t i = 0; i < COUNT_OF(first_keys); i++) {
        buffer_format(out, "%s,", first_keys[i]);
    }
    buffer_add_text(out, "low,high,");
    for (size_t i = 0; i < COUNT_OF(last_keys); i++) {
        buffer_format(out, "%s,", last_keys[i]);
    }
    for (size_t i = 0; i < json_array_size(maps); i++) {
        char *title = alloc_format(
            "mean on %s", json_string_value(json_object_get(json_array_get(maps, i), "name")));
        add_text(out, title);
        buffer_add_byte(out, ',');
        free(title);
    }
    buffer_add_text(out, "disqualified\r\n");
}

static void add_row(buffer_t *out, const json_t *row, size_t map_count)
{
    for (size_t i = 0; i < COUNT_OF(first_keys); i++) {
        add_cell(out, json_object_get(row, first_keys[i]), ",");
    }
    for (size_t i = 0; i < 2; i++) {
        add_cell(out, json_array_get(json_object_get(row, "interval"), i), ",");
    }
    for (size_t i = 0; i < COUNT_OF(last_keys); i++) {
        add_cell(out, json_object_get(row, last_keys[i]), ",");
    }
    for (size_t i = 0; i < map_count; i++) {
        add_cell(out, json_object_get(json_array_get(json_object_get(row, "maps"), i), "mean"),
                 ",");
    }
    add_cell(out, json_object_get(row, "reason"), "\r\n");
}

void csv_add_standings(buffer_t *text, const json_t *rows, json_t *disqualified)
{
    const json_t *maps = json_object_get(json_array_get(rows, 0), "maps");
    add_heading(text, maps);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        add_row(text, json_array_get(rows, i), json_array_size(maps));
    }
    const char *key;
    json_t *entry;
    json_object_foreach(disqualified, key, entry)
    {
        add_row(text, entry, json_array_size(maps));
    }
}

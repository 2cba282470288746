/* What a value holds now. */
#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "timeline/value_path.h"
#include "timeline/values.h"

enum { LONGEST_DESCRIBED = 200 };

/* The fewest digits that are read back as the same number. */
static void format_real(char *text, size_t size, double real, bool is_single)
{
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, size, "%.*g", digits, real);
        if (is_single ? strtof(text, NULL) == (float)real : strtod(text, NULL) == real) {
            break;
        }
    }
}

static void take_bits(const cart_type_t *type, uint64_t bits, reading_t *reading)
{
    unsigned spare = 64 - 8 * type->size;
    reading->kind = type->kind == VARIABLE_FLOAT ? READING_FLOAT : READING_INTEGER;
    if (type->kind == VARIABLE_SIGNED) {
        reading->integer = (int64_t)(bits << spare) >> spare;
    } else if (type->kind != VARIABLE_FLOAT) {
        reading->integer = bits << spare >> spare;
    } else if (type->size == sizeof(double)) {
        memcpy(&reading->real, &bits, sizeof(double));
    } else { /* so that the float nearest to 0.1 equals a 0.1 that someone has typed */
        float single;
        char text[32];
        memcpy(&single, &bits, sizeof single);
        format_real(text, sizeof text, single, true);
        reading->real = strtod(text, NULL);
    }
}

static void read_from_guest(const value_t *value, guest_t *guest, reading_t *reading)
{
    const cart_variable_t *global = value->global;
    uint64_t bits = !global                     ? 0
                    : global->home == HOME_SLOT ? guest_read_slot(guest, (uint32_t)global->place)
                                                : global->place;
    if (value->source == VALUE_GLOBAL) {
        take_bits(value->type, bits, reading);
        return;
    }
    uint64_t address = value->address + (uint32_t)bits;
    const uint8_t *bytes =
        guest_range(guest_memory(guest, value->memory), address, value->type->size);
    if (!bytes) {
        buffer_format(&reading->text, "address %#" PRIx64 " is outside memory", address);
    } else if (value->type->element) {
        reading->kind = READING_TEXT;
        buffer_add(&reading->text, bytes, strnlen((const char *)bytes, value->type->size));
    } else {
        memcpy(&bits, bytes, value->type->size);
        take_bits(value->type, bits, reading);
    }
}

static void explain_absence(json_t *container, buffer_t *text)
{
    if (json_is_array(container)) {
        buffer_format(text, "the list has %zu items", json_array_size(container));
        return;
    }
    buffer_add_text(text, json_is_object(container) ? "the keys are:"
                                                    : "there is no list or record there");
    for (void *at = json_object_iter(container); at; at = json_object_iter_next(container, at)) {
        buffer_format(text, " %s", json_object_iter_key(at));
    }
}

static void take_json(json_t *found, reading_t *reading)
{
    if (json_is_real(found)) {
        reading->kind = READING_FLOAT;
        reading->real = json_real_value(found);
    } else if (json_is_integer(found) || json_is_boolean(found)) {
        reading->kind = READING_INTEGER;
        reading->integer = json_is_integer(found) ? json_integer_value(found) : json_is_true(found);
    } else if (json_is_string(found)) {
        reading->kind = READING_TEXT;
        buffer_add_bytes(&reading->text, json_to_text(found));
    } else {
        explain_absence(found, &reading->text);
    }
}

static void read_data(bytes_t path, game_t *game, reading_t *reading)
{
    json_t *data = json_object();
    game->console->describe(game->state, data);
    json_t *found = data;
    json_t *container = NULL;
    for (path_step_t step; found && path_take_step(&path, &step);) {
        container = found;
        found = step.is_index
                    ? json_array_get(container, step.index)
                    : json_object_getn(container, (const char *)step.name.data, step.name.size);
    }
    if (found) {
        take_json(found, reading);
    } else {
        explain_absence(container, &reading->text);
    }
    json_decref(data);
}

void value_read(const value_t *value, game_t *game, reading_t *reading)
{
    reading->kind = READING_ABSENT;
    buffer_truncate(&reading->text, 0);
    guest_t *guest = api_host_guest(game->host, 0);
    if (value->source == VALUE_FRAME || value->source == VALUE_SAVES) {
        reading->kind = READING_INTEGER;
        reading->integer =
            value->source == VALUE_FRAME ? (__int128)game->frame - 1 : game->save_count;
    } else if (value->source == VALUE_DATA) {
        read_data(value->path, game, reading);
    } else if (guest_last_trap(guest)->kind != TRAP_NONE) {
        buffer_add_text(&reading->text, "the guest has stopped");
    } else {
        read_from_guest(value, guest, reading);
    }
}

void reading_describe(const reading_t *reading, buffer_t *text)
{
    char number[32];
    bytes_t words = buffer_bytes(&reading->text);
    words.size = words.size < LONGEST_DESCRIBED ? words.size : LONGEST_DESCRIBED;
    if (reading->kind == READING_INTEGER) {
        buffer_format(text, "%s%" PRIu64, reading->integer < 0 ? "-" : "",
                      (uint64_t)(reading->integer < 0 ? -reading->integer : reading->integer));
    } else if (reading->kind == READING_FLOAT) {
        format_real(number, sizeof number, reading->real, false);
        buffer_add_text(text, number);
    } else {
        buffer_add_text(text, reading->kind == READING_TEXT ? "\"" : "missing (");
        text_add_escaped(text, words);
        buffer_add_text(text, reading->kind == READING_TEXT ? "\"" : ")");
    }
}

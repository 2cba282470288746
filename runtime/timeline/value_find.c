/* From a value's spelling to its place in this build of the cart. */
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "timeline/value_path.h"
#include "timeline/values.h"

enum { MOST_CANDIDATES = 30 };

/* clang-format off */
static const struct { const char *name; cart_type_t type; } number_types[] = {
    {"i8", {VARIABLE_SIGNED, .size = 1}}, {"u8", {VARIABLE_UNSIGNED, .size = 1}},
    {"i16", {VARIABLE_SIGNED, .size = 2}}, {"u16", {VARIABLE_UNSIGNED, .size = 2}},
    {"i32", {VARIABLE_SIGNED, .size = 4}}, {"u32", {VARIABLE_UNSIGNED, .size = 4}},
    {"i64", {VARIABLE_SIGNED, .size = 8}}, {"u64", {VARIABLE_UNSIGNED, .size = 8}},
    {"f32", {VARIABLE_FLOAT, .size = 4}}, {"f64", {VARIABLE_FLOAT, .size = 8}},
};
/* clang-format on */

bytes_t value_take_spelling(bytes_t *text)
{
    const uint8_t *start = text->data;
    uint64_t address;
    path_step_t step;
    bool has_name = path_take_name(text).size;
    if (has_name && text->size && text->data[0] == '@') {
        *text = bytes_after(*text, 1);
        if (!path_take_number(text, &address)) {
            path_take_name(text);
        }
    }
    while (has_name && path_take_step(text, &step)) {
    }
    return (bytes_t){start, (size_t)(text->data - start)};
}

static const char *type_name(const cart_type_t *type)
{
    for (size_t i = 0; i < COUNT_OF(number_types); i++) {
        if (number_types[i].type.kind == type->kind && number_types[i].type.size == type->size) {
            return number_types[i].name;
        }
    }
    return "u8";
}

static void list_names(const cart_variable_t *list, bool only_globals, buffer_t *text,
                       size_t *count, nearest_t *nearest)
{
    for (; list->name; list++) {
        if (!list->name[0] && list->type->members) {
            list_names(list->type->members, only_globals, text, count, nearest);
        } else if (list->name[0] && (!only_globals || list->home != HOME_MEMORY)) {
            nearest_offer(nearest, bytes_of_text(list->name));
            if (++*count <= MOST_CANDIDATES) {
                buffer_format(text, "%s%.60s", *count > 1 ? ", " : "", list->name);
            }
        }
    }
}

static bool refuse_name(const cart_variable_t *list, bytes_t name, const char *kind,
                        bool only_globals, problem_t *problem)
{
    buffer_t names = {0};
    size_t count = 0;
    nearest_t nearest = {.typed = name};
    list_names(list, only_globals, &names, &count, &nearest);
    buffer_t text = {0};
    buffer_format(&text, "there is no %s '%.*s'", kind, BYTES_ARGS(name));
    if (nearest_is_close(&nearest)) {
        buffer_format(&text, " (did you mean %.*s?)", BYTES_ARGS(nearest.best));
    }
    buffer_format(&text, count ? "; there are: %s" : "; there are none", buffer_text(&names));
    if (count > MOST_CANDIDATES) {
        buffer_format(&text, " and %zu more", count - MOST_CANDIDATES);
    }
    problem_set(problem, STATUS_BAD_INPUT, "%s", buffer_text(&text));
    buffer_free(&text);
    buffer_free(&names);
    return false;
}

static bool refuse_ambiguous(const cart_variable_t *first, problem_t *problem)
{
    buffer_t choices = {0};
    size_t count = 0;
    for (const cart_variable_t *other = first; other->name && count < MOST_CANDIDATES; other++) {
        if (!strcmp(other->name, first->name) && other->home == HOME_MEMORY) {
            buffer_format(&choices, "%s%s@%#" PRIx64, count++ ? ", " : ": ", type_name(other->type),
                          other->place);
        }
    }
    problem_set(problem, STATUS_BAD_INPUT, "several variables are named %s; rename one%s%s",
                first->name, count ? ", or choose from" : "", buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

/* A static variable comes before a global, since C exports a variable as a global of its address.
 */
static const cart_variable_t *find_variable(const cart_t *cart, bytes_t name, bool only_globals,
                                            problem_t *problem)
{
    const cart_variable_t *found = NULL;
    bool has_statics = false;
    for (const cart_variable_t *each = cart->variables; each->name; each++) {
        bool is_static = each->home == HOME_MEMORY;
        has_statics |= is_static;
        if (!bytes_equal_text(name, each->name) || (only_globals && is_static) ||
            (found && found->home == HOME_MEMORY && !is_static)) {
            continue;
        }
        if (found) {
            refuse_ambiguous(found, problem);
            return NULL;
        }
        found = each;
    }
    if (!found) {
        refuse_name(cart->variables, name, only_globals ? "global" : "variable", only_globals,
                    problem);
        size_t size = strlen(problem->text);
        snprintf(problem->text + size, sizeof problem->text - size, "%s",
                 only_globals  ? ""
                 : has_statics ? ". One that the compiler keeps out of memory cannot be read"
                               : ". Static variables need a cart with debug information");
    }
    return found;
}

/* Adds its offset to the address. */
static const cart_type_t *find_member(const cart_type_t *record, bytes_t name, uint64_t *address)
{
    for (const cart_variable_t *member = record->members; member && member->name; member++) {
        const cart_type_t *type = member->name[0]
                                      ? (bytes_equal_text(name, member->name) ? member->type : NULL)
                                      : find_member(member->type, name, address);
        if (type) {
            *address += member->place;
            return type;
        }
    }
    return NULL;
}

/* A record of one member, such as Rust's Cell, stands for that member. */
static bool unwrap(value_t *value)
{
    const cart_variable_t *members = value->type->members;
    bool is_wrapper = members && members[0].name && !members[1].name;
    if (is_wrapper) {
        value->address += members->place;
        value->type = members->type;
    }
    return is_wrapper;
}

static bool follow(value_t *value, path_step_t step, problem_t *problem)
{
    const cart_type_t *outer = value->type;
    const cart_type_t *next;
    while (!(next = step.is_index ? value->type->element
                                  : find_member(value->type, step.name, &value->address)) &&
           unwrap(value)) {
    }
    const cart_type_t *type = value->type;
    if (!next) {
        return step.is_index ? FAIL(problem, STATUS_BAD_INPUT,
                                    "it takes [%" PRIu64 "] of what is not an array", step.index)
               : outer->members
                   ? refuse_name(type->members ? type->members : outer->members, step.name,
                                 "member", false, problem)
                   : FAIL(problem, STATUS_BAD_INPUT, "it takes .%.*s of what has no members",
                          BYTES_ARGS(step.name));
    }
    if (step.is_index && step.index >= type->size / next->size) {
        return FAIL(problem, STATUS_BAD_INPUT, "the last index is %u", type->size / next->size - 1);
    }
    value->address += step.is_index ? step.index * next->size : 0;
    value->type = next;
    return true;
}

static bool find_named(const cart_t *cart, bytes_t name, bytes_t path, value_t *value,
                       problem_t *problem)
{
    const cart_variable_t *variable = find_variable(cart, name, false, problem);
    if (!variable) {
        return false;
    }
    bool is_static = variable->home == HOME_MEMORY;
    *value =
        (value_t){is_static ? VALUE_MEMORY : VALUE_GLOBAL, .global = is_static ? NULL : variable,
                  variable->type, variable->memory, is_static ? variable->place : 0};
    for (path_step_t step; path_take_step(&path, &step);) {
        if (!follow(value, step, problem)) {
            return false;
        }
    }
    while (unwrap(value)) {
    }
    const cart_type_t *type = value->type;
    if (type->members) {
        buffer_t names = {0};
        list_names(type->members, false, &names, &(size_t){0}, &(nearest_t){.typed = name});
        problem_set(problem, STATUS_BAD_INPUT, "it is a record; choose one of its members: %s",
                    buffer_text(&names));
        buffer_free(&names);
        return false;
    }
    bool is_text =
        type->element && type->element->size == 1 && type->element->kind <= VARIABLE_UNSIGNED;
    return !type->element || is_text ||
           FAIL(problem, STATUS_BAD_INPUT, "it is an array; choose an element, from [0] to [%u]",
                type->size / type->element->size - 1);
}

static bool find_at_address(const cart_t *cart, bytes_t type, bytes_t place, value_t *value,
                            problem_t *problem)
{
    const guest_code_t *code = cart->guests[0].code;
    *value = (value_t){VALUE_MEMORY, .memory = code->modules[code->module_count - 1].memory};
    for (size_t i = 0; i < COUNT_OF(number_types); i++) {
        value->type =
            text_is_word(type, number_types[i].name) ? &number_types[i].type : value->type;
    }
    if (!value->type) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "the types are i8, u8, i16, u16, i32, u32, i64, u64, f32 and f64");
    }
    bytes_t name = path_take_name(&place);
    if ((!name.size && !path_take_number(&place, &value->address)) || place.size ||
        value->address > UINT32_MAX) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "the @ must be followed by an address, or by the name of a global");
    }
    value->global = name.size ? find_variable(cart, name, true, problem) : NULL;
    value->memory = value->global ? value->global->memory : value->memory;
    return !name.size || value->global;
}

static bool find(const cart_t *cart, bytes_t spelling, value_t *value, problem_t *problem)
{
    bytes_t rest = spelling;
    if (!value_take_spelling(&rest).size || rest.size) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "it is not spelt as a value is, such as score, bats[2].x or u8@0x19a0");
    }
    rest = spelling;
    bytes_t name = path_take_name(&rest);
    if (rest.size && rest.data[0] == '@') {
        return find_at_address(cart, name, bytes_after(rest, 1), value, problem);
    }
    if (bytes_equal_text(name, "data") && rest.size && cart->console->describe) {
        *value = (value_t){VALUE_DATA, .path = rest};
        return true;
    }
    if (!rest.size && (bytes_equal_text(name, "frame") || bytes_equal_text(name, "saves"))) {
        *value = (value_t){.source = name.data[0] == 'f' ? VALUE_FRAME : VALUE_SAVES};
        return true;
    }
    return find_named(cart, name, rest, value, problem);
}

bool value_find(const cart_t *cart, bytes_t spelling, value_t *value, problem_t *problem)
{
    bool ok = find(cart, spelling, value, problem);
    if (!ok) {
        problem_add_context(problem, "%.*s", BYTES_ARGS(spelling));
    }
    return ok;
}

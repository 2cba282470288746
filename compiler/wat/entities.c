/* The commands for entities, components and systems. The functions that they generate number their
 * locals, so that no name of the author's can clash with one. Local 0 is the entity. */
#include <inttypes.h>

#include "wat/macros.h"

enum { COMPONENT_LIMIT = 64 };

#define ENTITY "(call $getEntity (local.get 0))"

typedef struct {
    char *name;
    const wat_structure_t *structure;
    const wat_field_t *mask; /* Entity.mask */
    bool is_tag;
} component_t;

static const wat_field_t *find_mask_field(wat_macros_t *macros)
{
    const wat_field_t *mask = wat_find_field(macros, bytes_of_text("Entity.mask"));
    if (!mask || strcmp(mask->type->name, "i64") != 0) {
        problem_set(macros->problem, STATUS_BAD_INPUT,
                    "this needs [[struct Entity mask:i64]] on an earlier line");
        return NULL;
    }
    return mask;
}

static void add_test(const component_t *component, buffer_t *out)
{
    buffer_format(out, "\n(func $%s%s (param i32) (result i32)\n  (i64.gt_u (i64.and ",
                  component->is_tag ? "is" : "has", component->name);
    wat_open_access("i64.load", component->mask, out);
    buffer_format(out, ENTITY ") (global.get $Mask_%s)) (i64.const 0)))", component->name);
}

static void add_getter(const component_t *component, buffer_t *out)
{
    buffer_format(out,
                  "\n(func $get%s (param i32) (result i32)\n"
                  "  (i32.add (global.get $%ss) (i32.mul (local.get 0) (i32.const %" PRIu64 "))))",
                  component->name, component->name, component->structure->size);
}

/* `address` is the local that holds the address of the entity. */
static void add_mask_update(const component_t *component, size_t address, bool sets, buffer_t *out)
{
    buffer_add_text(out, "\n  ");
    wat_open_access("i64.store", component->mask, out);
    buffer_format(out, "(local.get %zu) (i64.%s ", address, sets ? "or" : "and");
    wat_open_access("i64.load", component->mask, out);
    buffer_format(out, "(local.get %zu)) ", address);
    if (sets) {
        buffer_format(out, "(global.get $Mask_%s)))", component->name);
    } else {
        buffer_format(out, "(i64.xor (global.get $Mask_%s) (i64.const -1))))", component->name);
    }
}

static void add_attacher(const component_t *component, buffer_t *out)
{
    const wat_field_t *fields = component->structure->fields.items;
    size_t count = component->structure->fields.count;
    size_t address = count + 1;
    size_t record = count + 2;
    buffer_format(out, "\n(func $%s%s (param i32", component->is_tag ? "set" : "attach",
                  component->name);
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, " %s", fields[i].type->value_type);
    }
    buffer_format(out, ") (local i32%s)\n  (local.set %zu " ENTITY ")", count ? " i32" : "",
                  address);
    if (count) {
        buffer_format(out, "\n  (local.set %zu (call $get%s (local.get 0)))", record,
                      component->name);
    }
    add_mask_update(component, address, true, out);
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, "\n  ");
        wat_open_access(fields[i].type->store, &fields[i], out);
        buffer_format(out, "(local.get %zu) (local.get %zu))", record, i + 1);
    }
    buffer_add_byte(out, ')');
}

static void add_detacher(const component_t *component, buffer_t *out)
{
    buffer_format(out, "\n(func $%s%s (param i32) (local i32)\n  (local.set 1 " ENTITY ")",
                  component->is_tag ? "unset" : "detach", component->name);
    add_mask_update(component, 1, false, out);
    buffer_add_byte(out, ')');
}

bool wat_command_component(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    if (macros->component_count == COMPONENT_LIMIT) {
        return WAT_REFUSE(macros, "there are more components and tags than the limit of %d",
                          COMPONENT_LIMIT);
    }
    bytes_t name = wat_take_argument(arguments);
    wat_structure_t *structure = wat_define_structure(macros, name, arguments);
    const wat_field_t *mask = structure ? find_mask_field(macros) : NULL;
    if (!mask) {
        return false;
    }
    for (size_t i = 0; i < structure->fields.count; i++) {
        if (!structure->fields.items[i].type->store) {
            return WAT_REFUSE(macros, "field %zu must have the type " WAT_FIELD_TYPE_NAMES, i + 1);
        }
    }
    structure->mask = (uint64_t)1 << macros->component_count++;
    wat_define(macros, "Mask_", name, (int64_t)structure->mask);

    component_t component = {alloc_format("%.*s", BYTES_ARGS(name)), structure, mask,
                             !structure->fields.count};
    buffer_format(out, "(global $Mask_%s (export \"Mask_%s\") i64 (i64.const %" PRIu64 "))",
                  component.name, component.name, structure->mask);
    add_test(&component, out);
    if (!component.is_tag) {
        add_getter(&component, out);
    }
    add_attacher(&component, out);
    add_detacher(&component, out);
    free(component.name);
    return true;
}

/* `operands` has an entry for each field. */
static bool take_operands(wat_macros_t *macros, const wat_structure_t *structure,
                          bytes_t *arguments, buffer_t *operands)
{
    while (arguments->size) {
        size_t field;
        bytes_t value;
        if (!wat_take_assignment(macros, structure, arguments, &field, &value)) {
            return false;
        }
        buffer_truncate(&operands[field], 0);
        if (!wat_add_operand(macros, value, structure->fields.items[field].type->value_type,
                             &operands[field])) {
            return false;
        }
    }
    return true;
}

bool wat_command_attach(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    bytes_t entity = wat_take_argument(arguments);
    bytes_t name = wat_take_argument(arguments);
    const wat_structure_t *structure = wat_find_structure(macros, "component", name);
    if (!structure) {
        return false;
    }
    size_t count = structure->fields.count;
    buffer_t *operands = alloc_zeroed(count, sizeof *operands);
    buffer_format(out, "(call $%s%.*s ", count ? "attach" : "set", BYTES_ARGS(name));
    bool is_valid = take_operands(macros, structure, arguments, operands) &&
                    wat_add_operand(macros, entity, "i32", out);
    for (size_t i = 0; i < count; i++) {
        if (operands[i].size) {
            buffer_add_byte(out, ' ');
            buffer_add_bytes(out, buffer_bytes(&operands[i]));
        } else {
            buffer_format(out, " (%s.const 0)", structure->fields.items[i].type->value_type);
        }
        buffer_free(&operands[i]);
    }
    buffer_add_byte(out, ')');
    free(operands);
    return is_valid;
}

/* What a system asks of an entity, and how its body receives the records. */
typedef struct {
    uint64_t mask;
    buffer_t arguments;
    buffer_t parameters;
} query_t;

static bool take_query(wat_macros_t *macros, bytes_t *arguments, query_t *query)
{
    while (arguments->size) {
        bytes_t name = wat_take_argument(arguments);
        const wat_structure_t *structure = wat_find_structure(macros, "component", name);
        if (!structure) {
            return false;
        }
        if (!structure->mask) {
            return WAT_REFUSE(macros, "%.*s is a structure, not a component", BYTES_ARGS(name));
        }
        if (query->mask & structure->mask) {
            return WAT_REFUSE(macros, "%.*s is listed twice", BYTES_ARGS(name));
        }
        query->mask |= structure->mask;
        if (structure->fields.count) {
            buffer_format(&query->arguments, " (call $get%.*s (local.get 0))", BYTES_ARGS(name));
            buffer_format(&query->parameters, " (param $%.*s i32)", BYTES_ARGS(name));
        }
    }
    return true;
}

static void add_system(bytes_t name, const query_t *query, const wat_field_t *mask, buffer_t *out)
{
    buffer_format(out,
                  "(func $sys%.*s (local i32)\n"
                  "  (local.set 0 (i32.const 0))\n"
                  "  (loop\n"
                  "    (if (i64.eq (i64.and ",
                  BYTES_ARGS(name));
    wat_open_access("i64.load", mask, out);
    buffer_format(out,
                  ENTITY ") (i64.const %" PRIu64 ")) (i64.const %" PRIu64 "))\n"
                         "      (then (call $do%.*s (local.get 0)%s)))\n",
                  query->mask, query->mask, BYTES_ARGS(name), buffer_text(&query->arguments));
    buffer_format(out,
                  "    (br_if 0 (i32.ne (local.tee 0 (i32.add (local.get 0) (i32.const 1))) "
                  "(global.get $maxEntities)))))\n"
                  "(func $do%.*s (param $eid i32)%s",
                  BYTES_ARGS(name), buffer_text(&query->parameters));
}

bool wat_command_system(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    bytes_t name = wat_take_argument(arguments);
    const wat_field_t *mask = wat_check_name(macros, name) ? find_mask_field(macros) : NULL;
    query_t query = {0};
    bool is_valid = mask && take_query(macros, arguments, &query);
    if (is_valid) {
        add_system(name, &query, mask, out);
    }
    buffer_free(&query.arguments);
    buffer_free(&query.parameters);
    return is_valid;
}

bool wat_command_end_system(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    (void)macros;
    (void)arguments;
    buffer_add_byte(out, ')');
    return true;
}

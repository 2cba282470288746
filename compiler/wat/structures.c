/* The commands for packed records. */
#include <inttypes.h>

#include "base/text.h"
#include "wat/macros.h"
#include "wat/syntax.h"

static const wat_field_type_t field_types[] = {
    {"u8", 1, "i32", "i32.load8_u", "i32.store8"},
    {"s8", 1, "i32", "i32.load8_s", "i32.store8"},
    {"u16", 2, "i32", "i32.load16_u", "i32.store16"},
    {"s16", 2, "i32", "i32.load16_s", "i32.store16"},
    {"i32", 4, "i32", "i32.load", "i32.store"},
    {"i64", 8, "i64", "i64.load", "i64.store"},
    {"f32", 4, "f32", "f32.load", "f32.store"},
    {"f64", 8, "f64", "f64.load", "f64.store"},
    /* Any other name with one of these endings. */
    {"8", 1, "i32", NULL, NULL},
    {"16", 2, "i32", NULL, NULL},
    {"32", 4, "i32", NULL, NULL},
    {"64", 8, "i64", NULL, NULL},
};

static const wat_field_type_t *find_type(bytes_t name)
{
    for (size_t i = 0; i < COUNT_OF(field_types); i++) {
        bytes_t compared = name;
        if (!field_types[i].load && name.size > strlen(field_types[i].name)) {
            wat_take(&compared, name.size - strlen(field_types[i].name));
        }
        if (bytes_equal_text(compared, field_types[i].name)) {
            return &field_types[i];
        }
    }
    return NULL;
}

static bool add_field(wat_macros_t *macros, wat_structure_t *structure, bytes_t declaration)
{
    bytes_t name;
    bytes_t type_name;
    if (!text_split(declaration, ':', &name, &type_name)) {
        return WAT_REFUSE(macros, "expected field:type, not '%.*s'", BYTES_ARGS(declaration));
    }
    if (!wat_check_name(macros, name)) {
        return false;
    }
    const wat_field_type_t *type = find_type(type_name);
    if (!type) {
        return WAT_REFUSE(macros, "unknown type '%.*s'; use " WAT_FIELD_TYPE_NAMES,
                          BYTES_ARGS(type_name));
    }
    if (wat_names_find(&structure->field_indices, name, NULL)) {
        return WAT_REFUSE(macros, "there are two fields called '%.*s'", BYTES_ARGS(name));
    }
    wat_names_set(&structure->field_indices, name, (int64_t)structure->fields.count);
    ARRAY_PUSH(&structure->fields, (wat_field_t){type, structure->size});
    structure->size += type->size;
    return true;
}

wat_structure_t *wat_define_structure(wat_macros_t *macros, bytes_t name, bytes_t *fields)
{
    if (!wat_check_name(macros, name)) {
        return NULL;
    }
    size_t index = macros->structures.count;
    wat_names_set(&macros->structure_indices, name, (int64_t)index);
    ARRAY_PUSH(&macros->structures, (wat_structure_t){0});
    wat_structure_t *structure = &macros->structures.items[index];
    while (fields->size) {
        if (!add_field(macros, structure, wat_take_argument(fields))) {
            return NULL;
        }
    }
    wat_define(macros, "sizeof_", name, (int64_t)structure->size);
    return structure;
}

const wat_structure_t *wat_find_structure(wat_macros_t *macros, const char *kind, bytes_t name)
{
    int64_t index;
    return wat_names_require(&macros->structure_indices, kind, name, &index, macros->problem)
               ? &macros->structures.items[index]
               : NULL;
}

void wat_free_structures(wat_macros_t *macros)
{
    for (size_t i = 0; i < macros->structures.count; i++) {
        free(macros->structures.items[i].fields.items);
        wat_names_clear(&macros->structures.items[i].field_indices);
    }
    free(macros->structures.items);
    wat_names_clear(&macros->structure_indices);
}

bool wat_command_struct(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    (void)out;
    bytes_t name = wat_take_argument(arguments);
    return wat_define_structure(macros, name, arguments);
}

bool wat_take_assignment(wat_macros_t *macros, const wat_structure_t *structure, bytes_t *arguments,
                         size_t *field, bytes_t *value)
{
    bytes_t assignment = wat_take_argument(arguments);
    bytes_t name;
    if (!text_split(assignment, '=', &name, value)) {
        return WAT_REFUSE(macros,
                          "expected field=value, not '%.*s'; a value with spaces needs parentheses",
                          BYTES_ARGS(assignment));
    }
    int64_t index;
    if (!wat_names_require(&structure->field_indices, "field", name, &index, macros->problem)) {
        return false;
    }
    *field = (size_t)index;
    return true;
}

static bool fill_record(wat_macros_t *macros, const wat_structure_t *structure, bytes_t *arguments,
                        uint8_t *record)
{
    while (arguments->size) {
        size_t index;
        bytes_t value;
        if (!wat_take_assignment(macros, structure, arguments, &index, &value)) {
            return false;
        }
        const wat_field_t *field = &structure->fields.items[index];
        uint64_t bits;
        if (!wat_bits(macros, value, field->type->value_type, &bits)) {
            return false;
        }
        memcpy(record + field->offset, &bits, field->type->size);
    }
    return true;
}

bool wat_command_data(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    const wat_structure_t *structure =
        wat_find_structure(macros, "structure", wat_take_argument(arguments));
    if (!structure) {
        return false;
    }
    uint8_t *record = alloc_zeroed(structure->size, 1);
    bool filled = fill_record(macros, structure, arguments, record);
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < structure->size; i++) {
        buffer_format(out, "\\%02x", record[i]);
    }
    buffer_add_byte(out, '"');
    free(record);
    return filled;
}

const wat_field_t *wat_find_field(wat_macros_t *macros, bytes_t path)
{
    bytes_t structure_name;
    bytes_t name;
    if (!text_split(path, '.', &structure_name, &name)) {
        problem_set(macros->problem, STATUS_BAD_INPUT,
                    "expected a pointer and then Structure.field, not '%.*s'", BYTES_ARGS(path));
        return NULL;
    }
    const wat_structure_t *structure = wat_find_structure(macros, "structure", structure_name);
    int64_t index;
    if (!structure ||
        !wat_names_require(&structure->field_indices, "field", name, &index, macros->problem)) {
        return NULL;
    }
    if (!structure->fields.items[index].type->load) {
        problem_set(macros->problem, STATUS_BAD_INPUT,
                    "%.*s cannot be loaded or stored; give it the type " WAT_FIELD_TYPE_NAMES,
                    BYTES_ARGS(path));
        return NULL;
    }
    return &structure->fields.items[index];
}

void wat_open_access(const char *instruction, const wat_field_t *field, buffer_t *out)
{
    buffer_format(out, "(%s ", instruction);
    if (field->offset) {
        buffer_format(out, "offset=%" PRIu64 " ", field->offset);
    }
}

static bool add_access(wat_macros_t *macros, bytes_t *arguments, bool is_store, buffer_t *out)
{
    bytes_t pointer = wat_take_argument(arguments);
    const wat_field_t *field = wat_find_field(macros, wat_take_argument(arguments));
    if (!field) {
        return false;
    }
    wat_open_access(is_store ? field->type->store : field->type->load, field, out);
    bool is_valid = wat_add_operand(macros, pointer, "i32", out);
    if (is_valid && is_store) {
        buffer_add_byte(out, ' ');
        is_valid = wat_add_operand(macros, wat_take(arguments, arguments->size),
                                   field->type->value_type, out);
    }
    buffer_add_byte(out, ')');
    return is_valid;
}

bool wat_command_load(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    return add_access(macros, arguments, false, out);
}

bool wat_command_store(wat_macros_t *macros, bytes_t *arguments, buffer_t *out)
{
    return add_access(macros, arguments, true, out);
}

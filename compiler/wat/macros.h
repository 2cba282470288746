/* The preprocessor's state, and what its commands share. */
#pragma once

#include "wat/expression.h"
#include "wat/string_table.h"

#define WAT_FIELD_TYPE_NAMES "u8, s8, u16, s16, i32, i64, f32 or f64"

typedef struct {
    const char *name;
    uint32_t size;
    const char *value_type; /* "i32" and so on */
    const char *load;       /* NULL if the type only takes up room */
    const char *store;
} wat_field_type_t;

typedef struct {
    const wat_field_type_t *type;
    uint64_t offset;
} wat_field_t;

typedef struct {
    ARRAY_OF(wat_field_t) fields;
    wat_names_t field_indices;
    uint64_t size;
    uint64_t mask; /* 0 unless it is a component or a tag */
} wat_structure_t;

/* Zeroed but for `problem`, it is at the start of a file. */
typedef struct {
    wat_names_t constants;
    wat_names_t locals;
    wat_names_t structure_indices;
    ARRAY_OF(wat_structure_t) structures;
    unsigned component_count;
    int64_t data_pointer;
    wat_string_table_t strings;
    bool has_written_strings;
    size_t strings_written; /* the size of the table when it was last written out */
    buffer_t literal;       /* of the latest expression */
    buffer_t warning;       /* about the command that is running */
    problem_t *problem;
} wat_macros_t;

#define WAT_REFUSE(macros, ...) FAIL((macros)->problem, STATUS_BAD_INPUT, __VA_ARGS__)

/* Takes from `arguments` what it needs, and appends its output. */
typedef bool wat_command_t(wat_macros_t *macros, bytes_t *arguments, buffer_t *out);

/* constants.c */
wat_command_t wat_command_eval, wat_command_eval64, wat_command_string, wat_command_strings,
    wat_command_consts, wat_command_reserve, wat_command_align, wat_command_memory;
/* Defines PREFIXname. */
void wat_define(wat_macros_t *macros, const char *prefix, bytes_t name, int64_t value);

/* structures.c */
wat_command_t wat_command_struct, wat_command_data, wat_command_load, wat_command_store;
/* These return NULL on failure. A structure moves when the next is defined. */
wat_structure_t *wat_define_structure(wat_macros_t *macros, bytes_t name, bytes_t *fields);
const wat_structure_t *wat_find_structure(wat_macros_t *macros, const char *kind, bytes_t name);
/* From Structure.field, which must be one that can be loaded and stored. */
const wat_field_t *wat_find_field(wat_macros_t *macros, bytes_t path);
/* Takes one field=value. */
MUST_USE bool wat_take_assignment(wat_macros_t *macros, const wat_structure_t *structure,
                                  bytes_t *arguments, size_t *field, bytes_t *value);
/* Appends the start of a folded load or store, up to its operands. */
void wat_open_access(const char *instruction, const wat_field_t *field, buffer_t *out);
void wat_free_structures(wat_macros_t *macros);

/* entities.c */
wat_command_t wat_command_component, wat_command_attach, wat_command_system, wat_command_end_system;

/* declarations.c: learns the constants and locals that a finished line declares. */
void wat_note_declarations(wat_macros_t *macros, bytes_t line);

/* arguments.c. Spaces end an argument, except in parentheses or quotes. */

/* Empty if none is left. */
bytes_t wat_take_argument(bytes_t *arguments);
/* Takes one character of a command, or all of a literal or $identifier. False if a quote is open.
 */
bool wat_take_unit(bytes_t *text);
MUST_USE bool wat_check_name(wat_macros_t *macros, bytes_t name);
MUST_USE bool wat_intern(wat_macros_t *macros, bytes_t text, int64_t *address);
MUST_USE bool wat_number(wat_macros_t *macros, bytes_t expression, int64_t *number);
/* A number or a float, as the little-endian bits of that value type. */
MUST_USE bool wat_bits(wat_macros_t *macros, bytes_t expression, const char *type, uint64_t *bits);
/* Appends code that gives a value of that type. */
MUST_USE bool wat_add_operand(wat_macros_t *macros, bytes_t text, const char *type, buffer_t *out);

/* The commands, arguments and parameters that a cart declares, and the values that fit them. */
#pragma once

#include "base/alloc.h"
#include "base/archive.h"
#include "base/json.h"

enum { TABLE_DECLARATION_LIMIT = 1024, TABLE_NAME_LIMIT = 64, TABLE_HELP_LIMIT = 1024 };

/* Snapshots store the numbers of both enums: add to the end. */
typedef enum { ROLE_COMMAND, ROLE_ARGUMENT, ROLE_PARAMETER } table_role_t;

typedef enum {
    SHAPE_TEXT,
    SHAPE_INTEGER,
    SHAPE_NUMBER,
    SHAPE_TEXT_LIST,
    SHAPE_INTEGER_LIST,
    SHAPE_NUMBER_LIST,
} table_shape_t;

typedef struct {
    table_role_t role;
    table_shape_t shape;
    buffer_t name;
    buffer_t help;
} table_declaration_t;

/* A command's arguments come straight after it. */
typedef ARRAY_OF(table_declaration_t) table_declarations_t;

/* Returns what is wrong with the declaration, or NULL once it is added. */
const char *table_declare(table_declarations_t *all, table_role_t role, table_shape_t shape,
                          bytes_t name, bytes_t help);
void table_declarations_sync(table_declarations_t *all, archive_t *archive);
void table_declarations_free(table_declarations_t *all);

/* A command or a parameter; NULL if there is none. */
const table_declaration_t *table_find(const table_declarations_t *all, table_role_t role,
                                      bytes_t name);
/* The argument that follows a command or another argument; NULL after the last. */
const table_declaration_t *table_next_argument(const table_declarations_t *all,
                                               const table_declaration_t *after);
/* Says that no command or parameter has this name, and which do. Always false. */
bool table_unknown(const table_declarations_t *all, table_role_t role, bytes_t name,
                   problem_t *problem);
/* Lists them all, or explains one command if `command` is not empty. */
void table_help(const table_declarations_t *all, bytes_t command, buffer_t *text);

static inline bool table_shape_is_list(table_shape_t shape)
{
    return shape >= SHAPE_TEXT_LIST;
}

/* The shape of a list's items; any other shape is its own. */
static inline table_shape_t table_item_shape(table_shape_t shape)
{
    return table_shape_is_list(shape) ? shape - SHAPE_TEXT_LIST : shape;
}

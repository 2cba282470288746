/* What the bindings in every compiled language have in common. A dialect gives a language's
 * spelling as data, and a function to write each kind of member. */
#pragma once

#include "commands/sdk/sdk.h"
#include "hosts/shapes.h"

/* The places where a parameter appears. */
typedef enum {
    USE_DECLARED, /* in the function that the guest's author calls */
    USE_IMPORTED, /* in the import */
    USE_PASSED,   /* in the call from one to the other */
    USE_PREPARED, /* in a statement before that call */
    USE_COUNT,
} bindings_use_t;

typedef struct dialect dialect_t;

typedef struct {
    const dialect_t *dialect;
    const sdk_request_t *request;
    const api_class_t *owner; /* the class being written */
    bool is_host_class;       /* so its names are kept apart from the console's */
    unsigned depth;
    buffer_t *out;
    buffer_t lists[USE_COUNT]; /* behind bindings_list */
} bindings_t;

typedef void member_writer_t(bindings_t *bindings, const api_member_t *member);

struct dialect {
    const char *keywords;
    const char *builtins; /* names that nothing at the top level may have */
    /* If set, finds further names that a field may have, but no function or parameter. */
    bool (*is_reserved)(const char *name);
    bool forbids_shadowing;
    bool spaces_constants; /* with a blank line between each two */
    sdk_case_t function_case;
    sdk_case_t variable_case;
    const char *indent;
    struct {
        const char *open;
        const char *carry_on;
        const char *close;
        const char *parameter; /* `$` stands for the name */
        const char *result;
    } doc;
    /* `$` stands for the name, `^` for a scalar's type and `~` for that type as it is imported.
     * NULL leaves it out. */
    const char *forms[SHAPE_COUNT][USE_COUNT];
    const char *results[SHAPE_COUNT];
    /* NULL for the names of sdk_scalar_name, and enums in PascalCase. */
    sdk_name_t (*type_name)(const bindings_t *bindings, const api_part_t *scalar);
    /* NULL if an import takes the same types. */
    sdk_name_t (*imported_type_name)(const api_part_t *scalar);
    const char *vec2;       /* the type's definition */
    const char *use_vec2;   /* what a host class needs to see it, if anything */
    const char *open_class; /* for a host class; `$` stands for its name */
    const char *close_class;
    /* If set, writes what comes before a host class, which has that name. */
    void (*write_properties)(bindings_t *bindings, const char *name);
    member_writer_t *write_constant, *write_enum, *write_register, *write_layout, *write_import,
        *write_export;
    member_writer_t *write_flags; /* NULL if the values of an enum can be combined */
};

extern const dialect_t c_dialect, rust_dialect, zig_dialect, assemblyscript_dialect;

void bindings_write(const dialect_t *dialect, const sdk_request_t *request, buffer_t *out);

PRINTF_LIKE(2, 3) void bindings_line(bindings_t *bindings, const char *format, ...);
/* A documentation comment, of as many lines as the text has. */
void bindings_doc(bindings_t *bindings, const char *text);

/* Each respells a declared name, and adds an underscore if the language has taken it. */
sdk_name_t bindings_name(const bindings_t *bindings, const char *name, sdk_case_t style);
sdk_name_t bindings_function_name(const bindings_t *bindings, const char *name);
bool bindings_has_function(const bindings_t *bindings, const api_class_t *owner, const char *spelt);
sdk_name_t bindings_field_name(const bindings_t *bindings, const api_part_t *field);
sdk_name_t bindings_type_name(const bindings_t *bindings, const api_part_t *scalar);
/* For a language that gives an enum one size: where that is a byte, a wider field is a number. */
sdk_name_t bindings_field_type(const bindings_t *bindings, const api_part_t *field);

/* A function's parameters with commas between, valid until the next list for the same use. */
const char *bindings_list(bindings_t *bindings, const sdk_function_t *function, bindings_use_t use);
/* The result's form, as declared or as imported. */
sdk_name_t bindings_result(const bindings_t *bindings, const sdk_function_t *function,
                           bindings_use_t use);
/* Writes the statements that come before the call. */
void bindings_prepare(bindings_t *bindings, const sdk_function_t *function);
/* Writes those, the call and the return, as C and its relatives do. */
void bindings_call(bindings_t *bindings, const sdk_function_t *function, const char *import);
/* Whether the import can be called just as it is. */
bool bindings_is_direct(const bindings_t *bindings, const sdk_function_t *function);

/* Writes an enum's documented values, without the prefix that they share. */
void bindings_values(bindings_t *bindings, const api_member_t *enumeration, sdk_case_t style);

/* Writes a layout's documented fields, and only describes those that have no fixed offset. */
typedef void field_writer_t(bindings_t *bindings, const api_part_t *field, size_t offset);
void bindings_fields(bindings_t *bindings, const api_member_t *layout, field_writer_t *write);

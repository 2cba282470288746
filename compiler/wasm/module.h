/* A valid WebAssembly module. It points into the bytes that it was read from.
 *
 * A value type is a letter: i, I, f and F for i32, i64, f32 and f64, as in api/table.h; v for v128;
 * r for a reference to a function and e for any other. A list of types is a string. What a letter
 * leaves out of a reference's type is in types.h. */
#pragma once

#include "wasm/types.h"

/* Mostly those of the JavaScript API, so that what runs in a browser builds. */
enum {
    MODULE_SIZE_LIMIT = 64 << 20,
    MODULE_ITEM_LIMIT = 1000000,
    FUNCTION_SIZE_LIMIT = 7654321,
    FUNCTION_VALUE_LIMIT = 1000,
    FUNCTION_LOCAL_LIMIT = 50000,
    FUNCTION_OPERAND_LIMIT = 50000,
    FUNCTION_NESTING_LIMIT = 7000, /* wasm2c recurses, and runs out of stack not far above this */
    /* wasm2c indents for each loop and if, and the C compiler recurses for each if. */
    FUNCTION_INDENT_LIMIT = 1000,
    TABLE_COUNT_LIMIT = 100,
    MEMORY_COUNT_LIMIT = 100,
    FIELD_COUNT_LIMIT = 10000, /* and the elements of an array.new_fixed */
    SUBTYPE_DEPTH_LIMIT = 63,
    MEMORY_PAGE_LIMIT = 65536,
};

typedef struct {
    char letter; /* 0 ends the list */
    uint8_t code;
    const char *name;
    const char *c_name; /* in generated code, where a reference is a number */
} value_type_t;

extern const value_type_t value_types[];
const value_type_t *value_type(char letter);

static inline bool is_reference(char type)
{
    return type == 'r' || type == 'e';
}

typedef struct {
    const char *parameters;
    const char *results;
} signature_t;

bool signature_equal(signature_t left, signature_t right);
/* Such as "(i32, f32) -> i32". */
void signature_describe(signature_t signature, buffer_t *text);

/* In the order of their codes. */
typedef enum {
    ITEM_FUNCTION,
    ITEM_TABLE,
    ITEM_MEMORY,
    ITEM_GLOBAL,
    ITEM_TAG,
    ITEM_KIND_COUNT
} item_kind_t;

const char *item_kind_name(item_kind_t kind);

typedef struct {
    uint32_t initial;
    uint32_t most;
    bool has_most;
} limits_t;

/* A function, table, memory, global or tag, imported or not. */
typedef struct {
    uint32_t signature; /* of a function or a tag */
    type_t type;        /* of a global, or of a table's elements */
    bool is_declared;   /* a function that ref.func may name */
    limits_t limits;
    bytes_t code; /* a function's body; or the initial value of a global, and of some tables */
    bytes_t name; /* from the name section */
    bytes_t export_name;
} item_t;

typedef struct {
    bytes_t module;
    bytes_t name;
    item_kind_t kind;
    uint32_t index;
} import_t;

typedef struct {
    item_kind_t kind;
    uint32_t index;
} export_t;

typedef enum { SEGMENT_PASSIVE, SEGMENT_ACTIVE, SEGMENT_DECLARATIVE } segment_mode_t;

typedef struct {
    segment_mode_t mode;
    uint32_t target;
    bytes_t offset;
    bytes_t contents; /* data; or elements, still encoded */
    uint32_t count;
    type_t type; /* of the elements */
    bool has_expressions;
} segment_t;

enum { SECTION_CUSTOM = 0, SECTION_CODE = 10 };

typedef struct {
    uint8_t id;
    bytes_t name; /* of a custom section */
    bytes_t contents;
} section_t;

typedef ARRAY_OF(item_t) items_t;
typedef ARRAY_OF(segment_t) segments_t;

typedef struct {
    bytes_t file;
    ARRAY_OF(section_t) sections;
    name_set_t type_lists;
    name_set_t own_names;             /* any that have replaced those of the name section */
    ARRAY_OF(signature_t) signatures; /* by type index; empty for a struct or an array */
    ARRAY_OF(uint32_t) type_numbers;  /* by type index, in `types` */
    type_set_t types;
    items_t items[ITEM_KIND_COUNT]; /* the imported ones first */
    uint32_t import_counts[ITEM_KIND_COUNT];
    ARRAY_OF(import_t) imports;
    name_set_t export_names;
    ARRAY_OF(export_t) exports; /* numbered as export_names are */
    segments_t elements;
    segments_t data;
    uint32_t start;      /* or NO_INDEX */
    uint32_t data_count; /* as declared before the code; or NO_INDEX */
    bool uses_simd;
    bool needs_heap; /* it has exceptions, objects or typed references */
    bool has_names;
} module_t;

/* Decodes and validates. Free the module even after a failure. */
MUST_USE bool module_read(module_t *module, bytes_t file, problem_t *problem);
void module_free(module_t *module);

static inline signature_t module_function_signature(const module_t *module, uint32_t function)
{
    return module->signatures.items[module->items[ITEM_FUNCTION].items[function].signature];
}

static inline const defined_type_t *module_type(const module_t *module, uint32_t index)
{
    return type_set_at(&module->types, module->type_numbers.items[index]);
}

/* From the name section, or else that of an export; empty if it has neither. */
bytes_t module_function_name(const module_t *module, uint32_t function);
/* The contents of the last custom section of that name; empty if there is none. */
bytes_t module_custom_section(const module_t *module, const char *name);

/* NULL if there is none. */
const export_t *module_export(const module_t *module, bytes_t name);

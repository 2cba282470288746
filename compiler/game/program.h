/* Modules linked into one guest. Each function, table, memory, global, tag and type has one
 * number across all of them, so an import is just another name for what was exported. */
#pragma once

#include "api/table.h"
#include "wasm/module.h"

enum { CONSTANT_OBJECTS_LIMIT = 16 << 20 }; /* in bytes */

/* The function of a class that an import stands for. */
typedef struct {
    const api_member_t *member; /* NULL for the guest's own functions */
    size_t slot;                /* GUEST_HOST_... */
    bool is_left_out;           /* it costs the same fuel, and does nothing */
} host_call_t;

typedef struct {
    uint32_t module;
    uint32_t index; /* in that module */
    uint32_t type;
    host_call_t host;
    bool is_in_object; /* one that a constant expression makes */
} program_function_t;

typedef struct {
    uint32_t module;
    char type;
    uint32_t slot; /* NO_INDEX for a constant */
    uint64_t bits[2];
    type_t full_type;
} program_global_t;

/* A table or a memory. */
typedef struct {
    uint32_t module;
    char type;
    limits_t limits;
    type_t full_type;
    uint32_t initial; /* of a table's elements */
} program_storage_t;

typedef struct {
    uint32_t module;
    bool holds_references;
    bool holds_functions;
    bool is_active;
    uint32_t target;
    uint32_t offset;
    uint32_t count;
    const uint8_t *bytes;
    uint32_t *references;
} program_segment_t;

/* What the host may call or read. */
typedef struct {
    const char *name;
    uint32_t module;
    item_kind_t kind;
    uint32_t number;
    bool takes_values; /* otherwise its parameters are zero */
    bool gives_values; /* otherwise its results are dropped */
} program_export_t;

typedef struct {
    const module_t *module;
    const char *path;
    uint32_t *numbers[ITEM_KIND_COUNT]; /* by the module's own indices; a tag's is a heap type */
    uint32_t *types;
    uint32_t *heap_types; /* by the module's own, less HEAP_FIRST_DEFINED */
    uint32_t first_element_segment;
    uint32_t first_data_segment;
} program_module_t;

typedef ARRAY_OF(program_storage_t) program_storages_t;

/* See heap_type_t. */
typedef struct {
    uint32_t rank;
    uint32_t size;
} type_family_t;

/* Empty when zeroed. */
typedef struct {
    ARRAY_OF(program_module_t) modules;
    type_set_t defined_types;
    ARRAY_OF(signature_t) types; /* the same ones, numbered from 0 */
    ARRAY_OF(program_function_t) functions;
    ARRAY_OF(program_global_t) globals;
    program_storages_t tables;
    program_storages_t memories;
    ARRAY_OF(program_segment_t) segments;
    ARRAY_OF(program_export_t) exports;
    uint32_t slot_count;
    bool uses_simd;
    bool has_heap;
    buffer_t objects; /* the start of the heap, as constant expressions leave it */
    bool has_too_many_objects;
    /* If it has a heap, whole_program.h fills these in. */
    type_family_t *families; /* by heap type */
    bool *may_throw;         /* by function; and then by type, for indirect calls */
} program_t;

/* Adding a module takes three steps: begin, give a number to each import, and finish. It must
 * outlive the program. */
program_module_t *program_begin_module(program_t *program, const module_t *module,
                                       const char *path);
void program_finish_module(program_t *program);
/* In place of finishing it. */
void program_abandon_module(program_t *program);

/* Each of these is for an import of the module that has been begun. */
void program_import_host_call(program_t *program, const import_t *import, host_call_t call);
/* Makes the tag, or finds the one that another module imports with that name and type. */
void program_import_new_tag(program_t *program, const import_t *import);
/* Makes the table or memory, as the import describes it. */
void program_import_new_storage(program_t *program, const import_t *import);
/* Appends to `mistake`, and returns false, if the export is absent or of another type. */
MUST_USE bool program_import_export(program_t *program, const import_t *import, uint32_t exporter,
                                    buffer_t *mistake);

static inline signature_t program_signature(const program_t *program, uint32_t function)
{
    return program->types.items[program->functions.items[function].type];
}

static inline uint32_t heap_type_of(uint32_t type)
{
    return HEAP_FIRST_DEFINED + type;
}

/* The program's number for one of a module's heap types. */
static inline uint32_t program_heap_type(const program_module_t *linked, uint32_t heap)
{
    return heap < HEAP_FIRST_DEFINED ? heap : linked->heap_types[heap - HEAP_FIRST_DEFINED];
}

/* Of one of its `types`. NO_INDEX if that declares none. */
static inline uint32_t program_parent_type(const program_t *program, uint32_t type)
{
    uint32_t parent = type_set_parent(&program->defined_types, heap_type_of(type));
    return parent < HEAP_FIRST_DEFINED ? NO_INDEX : parent - HEAP_FIRST_DEFINED;
}

/* Whether the function is of that type, or of a subtype. */
static inline bool program_function_suits(const program_t *program, uint32_t function,
                                          uint32_t type)
{
    return type_set_is_below(&program->defined_types,
                             heap_type_of(program->functions.items[function].type),
                             heap_type_of(type));
}

/* The memory that a module gives the host addresses in; if it has none, the machine's empty one. */
uint32_t program_memory_of(const program_t *program, uint32_t module);

/* How many of the machine's 64-bit slots a value takes. */
static inline uint32_t slots_of(char type)
{
    return type == 'v' ? 2 : 1;
}

/* As the machine holds it. */
static inline uint32_t reference_to(uint32_t function)
{
    return function + 1;
}

void program_free(program_t *program);

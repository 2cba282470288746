/* Modules linked into one guest. Each function, table, memory and global has one number across all
 * of them, so an import is just another name for what was exported. */
#pragma once

#include "api/table.h"
#include "wasm/module.h"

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
} program_function_t;

typedef struct {
    uint32_t module;
    char type;
    uint32_t slot; /* NO_INDEX for a constant */
    uint64_t bits[2];
} program_global_t;

/* A table or a memory. */
typedef struct {
    uint32_t module;
    char type;
    limits_t limits;
} program_storage_t;

typedef struct {
    uint32_t module;
    bool holds_references;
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
    uint32_t *numbers[ITEM_KIND_COUNT]; /* by the module's own indices */
    uint32_t *types;
    uint32_t first_element_segment;
    uint32_t first_data_segment;
} program_module_t;

typedef ARRAY_OF(program_storage_t) program_storages_t;

/* Empty when zeroed. */
typedef struct {
    ARRAY_OF(program_module_t) modules;
    name_set_t type_names;
    ARRAY_OF(signature_t) types;
    ARRAY_OF(program_function_t) functions;
    ARRAY_OF(program_global_t) globals;
    program_storages_t tables;
    program_storages_t memories;
    ARRAY_OF(program_segment_t) segments;
    ARRAY_OF(program_export_t) exports;
    uint32_t slot_count;
    bool uses_simd;
} program_t;

/* Adding a module takes three steps: begin, give a number to each import, and finish. It must
 * outlive the program. */
program_module_t *program_begin_module(program_t *program, const module_t *module,
                                       const char *path);
void program_finish_module(program_t *program);

/* Each of these is for an import of the module that has been begun. */
void program_import_host_call(program_t *program, const import_t *import, host_call_t call);
/* Makes the table or memory, as the import describes it. */
void program_import_new_storage(program_t *program, const import_t *import);
/* Appends to `mistake`, and returns false, if the export is absent or of another type. */
MUST_USE bool program_import_export(program_t *program, const import_t *import, uint32_t exporter,
                                    buffer_t *mistake);

static inline signature_t program_signature(const program_t *program, uint32_t function)
{
    return program->types.items[program->functions.items[function].type];
}

/* The memory that a module's addresses are in; if it has none, the machine's empty one. */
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

/* The lowering of one function. Each file that takes part calls only those declared before it. */
#pragma once

#include "generate/debug/counters.h"
#include "generate/unit.h"

enum { BLOCK_WITHOUT_RESULT = 0x40 };

typedef struct {
    uint16_t op;
    bool was_named_at_start;
    bool is_named_at_end;
} lowered_block_t;

/* A function of the lowered module: one of the guest's, or a part of one. */
typedef struct {
    buffer_t out;
    uint32_t *new_locals; /* 1 + the new index of each local that is used */
    buffer_t locals;      /* their types, from its first parameter on */
    size_t parameter_count;
    bool has_streams;
} routine_t;

typedef struct {
    unit_t *unit;
    const plan_t *plan;
    const program_module_t *linked;
    uint32_t function;
    code_t code;
    routine_t routine;
    buffer_t text;
    nan_fate_t *nan_fates; /* these two are by instruction */
    uint32_t *loop_costs;
    flow_accesses_t accesses;
    strings_t held_stores; /* the C of each */
    size_t held_positions[MOST_HELD_STORES];
    ARRAY_OF(lowered_block_t) blocks;
    size_t position;    /* of the instruction that is being lowered; NO_INDEX before the first */
    bool *moves_stack;  /* by instruction, in a checked build; otherwise NULL */
    counted_t *counted; /* by instruction, in a build that measures coverage; otherwise NULL */
    size_t next_line;   /* with -g, the first of the function's that has not begun */
    bool is_named;      /* whether a trap here would be put down to this function */
    bool is_panic;      /* in a search build: its traps have the place of the call into it */
    bool may_vectorise;
} lowering_t;

/* lowering.c */

void lower_begin_routine(lowering_t *lowering, size_t parameter_count);
/* Adds it to the unit, with that heading in C, up to the guest's own parameters. */
void lower_end_routine(lowering_t *lowering, const char *results, const char *heading);

/* The offset of the current instruction in its function's body. */
uint32_t lowering_site(const lowering_t *lowering);

/* Calls the intrinsic with that C; see unit.h. */
PRINTF_LIKE(4, 5)
void lower_to(lowering_t *lowering, const char *takes, const char *gives, const char *format, ...);
void lower_to_i32(lowering_t *lowering, uint32_t value);
void lower_to_vector(lowering_t *lowering, uint64_t low, uint64_t high);
void lower_local(lowering_t *lowering, uint8_t op, uint32_t local);
void lower_charge(lowering_t *lowering, uint32_t cost);
void lower_count(lowering_t *lowering, uint32_t counter);
/* In a traced build or a search build, records which instruction this is. */
void lower_site(lowering_t *lowering);
/* That, and the function's name. Call it before anything that may trap. */
void lower_name(lowering_t *lowering);
/* Call these around anything that may spend fuel out of this function's sight. */
void lower_save_fuel(lowering_t *lowering);
void lower_reload_fuel(lowering_t *lowering);

/* lower_search.c. Call them at the start of a function, and before each instruction. */
void lower_search_entry(lowering_t *lowering);
void lower_search_choice(lowering_t *lowering, const counted_t *counted);

/* lower_debugging.c. Call them at the start of a function, and around each instruction. */
void lower_debug_entry(lowering_t *lowering);
void lower_debug_before(lowering_t *lowering);
void lower_debug_after(lowering_t *lowering);

/* lower_storage.c. Lowers an access to the intrinsic with that C, unless it is to be held. */
void lower_access_to(lowering_t *lowering, size_t position, const char *takes, const char *text);
/* Makes those that are held, if any. */
void lower_held_stores(lowering_t *lowering);

/* lower_storage.c, lower_calls.c and features/lower_heap.c. Each returns false if the instruction
 * is not of its kind. */
bool lower_storage(lowering_t *lowering, const instruction_t *step);
bool lower_call(lowering_t *lowering, const instruction_t *step);
bool lower_heap(lowering_t *lowering, const instruction_t *step);

/* lower_instruction.c */
void lower_instruction(lowering_t *lowering, size_t position);

/* lower_loops.c. Lowers the instruction, or all of a counted loop that it begins. Returns the
 * position after that. */
size_t lower_instruction_or_loop(lowering_t *lowering, size_t position);

/* lower_parts.c. Lowers all the instructions. */
void lower_in_parts(lowering_t *lowering);

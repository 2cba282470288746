/* What has to be known of a whole program before any of its functions is lowered. */
#pragma once

#include "game/program.h"
#include "generate/debug/debugging.h"
#include "generate/proofs/flow.h"

typedef struct {
    bool is_needed;
    bool is_referenced; /* a table or a tail call may reach it */
    bool is_root;       /* something other than a direct call may */
    bool is_shared;     /* something outside its unit names it */
    bool may_recurse;   /* only these count towards the call depth */
    bool needs_depth;   /* it may recurse, or call something that may */
    bool makes_tail_calls;
    bool repeats;    /* it has a loop */
    bool is_hot;     /* see cold_code.h */
    uint32_t weight; /* what a call of it adds to the depth, if it may recurse */
} function_plan_t;

/* Functions that are translated and compiled together. */
typedef struct {
    ARRAY_OF(uint32_t) functions;
    size_t own_count; /* the rest are private copies of other units' functions */
    bool is_optimised;
} unit_plan_t;

typedef struct {
    const program_t *program;
    const char *prefix;    /* of its symbols */
    uint64_t memory_limit; /* 0 if there is none */
    bool is_metered;
    bool is_optimised;
    bool drops_names;
    bool measures_coverage;
    bool is_for_search;    /* it counts only blocks, and those cheaply, and notes a trap's place */
    debugging_t debugging; /* which plan_free frees */
    bool has_names;
    function_plan_t *functions;
    nan_contract_t *contracts; /* by function */
    bool *type_needs_depth;
    uint32_t **fixed_tables; /* the references in each table that never changes; otherwise NULL */
    ARRAY_OF(unit_plan_t) units;
    uint32_t tail_slot_count;
    uint32_t *first_counters; /* see debug/counters.h; NULL unless it measures coverage */
} plan_t;

/* Set the fields from `prefix` to `debugging` first. */
void plan_make(plan_t *plan, const program_t *program);
void plan_free(plan_t *plan);

/* `code` is that function's. */
flow_function_t plan_flow_function(const plan_t *plan, uint32_t function, const code_t *code);

/* Whether it is one of a unit's functions. */
static inline bool plan_defines(const plan_t *plan, uint32_t function)
{
    return plan->functions[function].is_needed &&
           !plan->program->functions.items[function].host.member;
}

/* NULL unless the build has the cart's own names and lines. */
static inline const source_terms_t *plan_source_terms(const plan_t *plan)
{
    return plan->debugging.level == DEBUG_IN_SOURCE_TERMS ? &plan->debugging.terms : NULL;
}

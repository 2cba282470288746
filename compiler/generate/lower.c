#include "generate/lower.h"

#include "generate/c_calls.h"
#include "generate/c_text.h"
#include "generate/features/simplify.h"
#include "generate/lowering.h"
#include "machine/abi.h"

/* Each instruction counts towards its innermost loop, or else towards the entry, whose cost this
 * returns. Tournament results depend on these counts, so they can never change. */
static uint32_t count_costs(const code_t *code, uint32_t *loop_costs)
{
    uint32_t entry_cost = 0;
    uint32_t *account = &entry_cost;
    ARRAY_OF(uint32_t *) outer = {0};
    for (size_t i = 0; i < code->instructions.count; i++) {
        unsigned op = code->instructions.items[i].op;
        if (op >= OP_BLOCK && op <= OP_IF) {
            ARRAY_PUSH(&outer, account);
            account = op == OP_LOOP ? &loop_costs[i] : account;
        }
        *account += !code->instructions.items[i].is_added;
        if (op == OP_END && outer.count) {
            account = outer.items[--outer.count];
        }
    }
    free(outer.items);
    return entry_cost;
}

static void lower_body(lowering_t *lowering)
{
    const code_t *code = &lowering->code;
    ARRAY_PUSH(&lowering->blocks, (lowered_block_t){OP_BLOCK, false, true});
    lower_debug_entry(lowering);
    const function_plan_t *planned = &lowering->plan->functions[lowering->function];
    if (planned->may_recurse) {
        lower_name(lowering);
        lower_to(lowering, "", "", "DESCEND(%u", planned->weight);
    }
    lower_charge(lowering, count_costs(code, lowering->loop_costs));
    lower_in_parts(lowering);
}

static void add_heading(const plan_t *plan, uint32_t function, buffer_t *heading)
{
    if (plan_source_terms(plan)) {
        source_line_add_directive(plan_source_terms(plan)->functions[function].lines.items,
                                  heading);
    }
    c_add_result_type(heading, program_signature(plan->program, function).results);
    buffer_format(heading, " %c_%u(CONTEXT", plan->functions[function].makes_tail_calls ? 'b' : 'f',
                  function);
}

static limits_t first_memory_pages(const lowering_t *lowering)
{
    const program_module_t *linked = lowering->linked;
    if (!linked->module->items[ITEM_MEMORY].count) {
        return (limits_t){0};
    }
    return lowering->plan->program->memories.items[linked->numbers[ITEM_MEMORY][0]].limits;
}

static void find_accesses(lowering_t *lowering)
{
    const plan_t *plan = lowering->plan;
    const uint64_t largest_for_shifts = ((uint64_t)1 << 32) - FURTHEST_SHIFT;
    limits_t pages = first_memory_pages(lowering);
    bool stays_small = pages.most * GUEST_PAGE_SIZE <= largest_for_shifts ||
                       (plan->memory_limit && plan->memory_limit <= largest_for_shifts);
    /* These builds tell which instruction trapped, or which ran before it. */
    bool may_reorder =
        lowering->unit->contents->is_optimised && !plan->debugging.level && !plan->first_counters;
    flow_accesses_t *accesses = &lowering->accesses;
    *accesses = (flow_accesses_t){
        &lowering->code, alloc_zeroed(lowering->code.instructions.count, sizeof(access_t))};
    flow_find_addresses(accesses);
    flow_find_safe_accesses(accesses, pages.initial * GUEST_PAGE_SIZE); /* it never shrinks */
    if (may_reorder) {
        flow_find_held_stores(accesses, lowering->nan_fates);
    }
    flow_find_covered_accesses(accesses, may_reorder && stays_small);
    flow_find_stalled_loads(accesses);
}

static void lower_function(unit_t *unit, uint32_t function)
{
    const plan_t *plan = unit->file.plan;
    const program_function_t *original = &plan->program->functions.items[function];
    signature_t signature = program_signature(plan->program, function);
    c_file_need_function(&unit->file, function);
    if (plan->functions[function].makes_tail_calls) {
        c_file_add_tail_loop(&unit->file, function);
    }

    lowering_t lowering = {unit, plan, &plan->program->modules.items[original->module],
                           .function = function, .position = NO_INDEX};
    decode_simplified(&lowering.code, plan->program, function);
    flow_function_t analysed = plan_flow_function(plan, function, &lowering.code);
    lowering.nan_fates = flow_find_nan_fates(&analysed);
    find_accesses(&lowering);
    lowering.loop_costs = alloc_zeroed(lowering.code.instructions.count, sizeof(uint32_t));
    lower_begin_routine(&lowering, strlen(signature.parameters));
    lower_body(&lowering);
    buffer_t heading = {0};
    add_heading(plan, function, &heading);
    lower_end_routine(&lowering, signature.results, buffer_text(&heading));

    buffer_free(&heading);
    free(lowering.moves_stack);
    free(lowering.counted);
    free(lowering.nan_fates);
    free(lowering.accesses.items);
    free(lowering.loop_costs);
    free(lowering.blocks.items);
    buffer_free(&lowering.text);
    code_free(&lowering.code);
}

void lower_unit(unit_t *unit, const plan_t *plan, buffer_t *module)
{
    const unit_plan_t *contents = unit->contents;
    c_file_begin(&unit->file, plan);
    for (size_t i = 0; plan_source_terms(plan) && i < contents->own_count; i++) {
        c_file_declare_by_source_name(&unit->file, contents->functions.items[i]);
    }
    for (size_t i = contents->own_count; i < contents->functions.count; i++) {
        c_file_declare_copy(&unit->file, contents->functions.items[i]);
    }
    for (size_t i = 0; i < contents->functions.count; i++) {
        lower_function(unit, contents->functions.items[i]);
    }
    unit_write_module(unit, module);
}

#include "generate/c_calls.h"
#include "generate/lowering.h"

/* A callee that cannot recurse is given no depth, which frees a register in its callers. */
static const char *context(bool needs_depth)
{
    return needs_depth ? "base, depth" : "base, 0";
}

static void call_directly(lowering_t *lowering, uint32_t callee)
{
    const plan_t *plan = lowering->plan;
    signature_t signature = program_signature(plan->program, callee);
    bool is_host = plan->program->functions.items[callee].host.member;
    (is_host ? lower_name : lower_site)(lowering);
    c_file_need_function(&lowering->unit->file, callee);
    lower_to(lowering, signature.parameters, signature.results, "f_%u(%s", callee,
             context(plan->functions[callee].needs_depth));
    lowering->is_named = is_host;
}

static void call_indirectly(lowering_t *lowering, uint32_t table, uint32_t type)
{
    signature_t signature = lowering->plan->program->types.items[type];
    char *takes = alloc_format("%si", signature.parameters);
    lower_name(lowering);
    c_file_need_indirect_call(&lowering->unit->file, table, type);
    lower_to(lowering, takes, signature.results, "call_%u_%u(%s", table, type,
             context(lowering->plan->type_needs_depth[type]));
    lowering->is_named = false;
    free(takes);
}

/* The callee's reference is on the stack. */
static void call_after_returning(lowering_t *lowering, uint32_t type)
{
    signature_t signature = lowering->plan->program->types.items[type];
    char *takes = alloc_format("%si", signature.parameters);
    c_file_need_tail_call(&lowering->unit->file, type);
    lower_to(lowering, takes, signature.results, "tail_%u(base, 0", type);
    buffer_add_byte(&lowering->routine.out, OP_RETURN);
    free(takes);
}

static void call_by_reference(lowering_t *lowering, const instruction_t *step)
{
    uint32_t type = lowering->linked->types[step->index];
    lower_name(lowering);
    if (step->op == OP_LEAVE_CALL_REF) {
        lower_to(lowering, "r", "r", "AS_PRESENT(");
        call_after_returning(lowering, type);
        return;
    }
    signature_t signature = lowering->plan->program->types.items[type];
    char *takes = alloc_format("%sr", signature.parameters);
    c_file_need_reference_call(&lowering->unit->file, type);
    lower_save_fuel(lowering);
    lower_to(lowering, takes, signature.results, "call_reference_%u(%s", type,
             context(lowering->plan->type_needs_depth[type]));
    lower_reload_fuel(lowering);
    lowering->is_named = false;
    free(takes);
}

bool lower_call(lowering_t *lowering, const instruction_t *step)
{
    if (step->op == OP_CALL_REF || step->op == OP_LEAVE_CALL_REF) {
        call_by_reference(lowering, step);
        return true;
    }
    if (step->op < OP_CALL || step->op > OP_RETURN_CALL_INDIRECT) {
        return false;
    }
    const program_module_t *linked = lowering->linked;
    bool is_direct = step->op == OP_CALL || step->op == OP_RETURN_CALL;
    uint32_t callee = is_direct ? linked->numbers[ITEM_FUNCTION][step->index] : NO_INDEX;
    uint32_t table = is_direct ? NO_INDEX : linked->numbers[ITEM_TABLE][step->value];
    uint32_t type = is_direct ? lowering->plan->program->functions.items[callee].type
                              : linked->types[step->index];
    if (step->op == OP_CALL || step->op == OP_CALL_INDIRECT) {
        lower_save_fuel(lowering);
        if (is_direct) {
            call_directly(lowering, callee);
        } else {
            call_indirectly(lowering, table, type);
        }
        lower_reload_fuel(lowering);
        return true;
    }
    lower_name(lowering);
    if (is_direct) {
        lower_to_i32(lowering, reference_to(callee));
    } else {
        c_file_need_table_lookup(&lowering->unit->file, table, type);
        lower_to(lowering, "i", "i", "find_%u_%u(base, 0", table, type);
    }
    call_after_returning(lowering, type);
    return true;
}

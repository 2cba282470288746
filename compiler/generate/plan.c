#include "generate/plan.h"

#include "generate/cold_code.h"
#include "generate/debug/counters.h"
#include "generate/division.h"
#include "generate/features/simplify.h"
#include "machine/abi.h"

/* The call graph has a node for each function, then one for each type: an indirect call leads to
 * its type, and a type to its subtypes and to every referenced function that has it. */
typedef struct {
    plan_t *plan;
    graph_t graph;
    bool *table_changes;
} planner_t;

static uint32_t type_node(const planner_t *planner, uint32_t type)
{
    return (uint32_t)planner->plan->program->functions.count + type;
}

static void note_reference(planner_t *planner, uint64_t reference)
{
    uint32_t function = (uint32_t)reference - 1;
    if (reference && !planner->plan->functions[function].is_referenced) {
        planner->plan->functions[function].is_referenced = true;
        uint32_t type = planner->plan->program->functions.items[function].type;
        ARRAY_PUSH(&planner->graph.nodes[type_node(planner, type)].targets, function);
    }
}

static void note_tail_call(plan_t *plan, uint32_t caller, uint32_t type)
{
    uint32_t slots = 2 * (uint32_t)strlen(plan->program->types.items[type].parameters) + 1;
    plan->tail_slot_count = slots > plan->tail_slot_count ? slots : plan->tail_slot_count;
    plan->functions[caller].makes_tail_calls = true;
}

static void survey_function(planner_t *planner, uint32_t number, code_t *code)
{
    const program_t *program = planner->plan->program;
    const program_function_t *function = &program->functions.items[number];
    const program_module_t *linked = &program->modules.items[function->module];
    const uint32_t *functions = linked->numbers[ITEM_FUNCTION];
    graph_node_t *node = &planner->graph.nodes[number];
    decode_simplified(code, program, number);
    planner->plan->functions[number].repeats = code_repeats(code);
    planner->plan->functions[number].weight = GUEST_CALL_WEIGHT + code->value_count;
    for (size_t i = 0; i < code->instructions.count; i++) {
        const instruction_t *step = &code->instructions.items[i];
        if (step->op == OP_CALL || step->op == OP_RETURN_CALL) {
            ARRAY_PUSH(&node->targets, functions[step->index]);
        } else if (step->op == OP_CALL_INDIRECT || step->op == OP_RETURN_CALL_INDIRECT ||
                   step->op == OP_CALL_REF || step->op == OP_LEAVE_CALL_REF) {
            ARRAY_PUSH(&node->targets, type_node(planner, linked->types[step->index]));
        } else if (step->op == OP_REF_FUNC) {
            note_reference(planner, reference_to(functions[step->index]));
        } else if (step->op == OP_TABLE_INIT) {
            planner->table_changes[linked->numbers[ITEM_TABLE][step->value]] = true;
        } else if (step->op == OP_TABLE_SET || step->op == OP_TABLE_COPY ||
                   step->op == OP_TABLE_GROW || step->op == OP_TABLE_FILL) {
            planner->table_changes[linked->numbers[ITEM_TABLE][step->index]] = true;
        }
        if (step->op == OP_RETURN_CALL) {
            note_reference(planner, reference_to(functions[step->index]));
            note_tail_call(planner->plan, number,
                           program->functions.items[functions[step->index]].type);
        } else if (step->op == OP_RETURN_CALL_INDIRECT || step->op == OP_LEAVE_CALL_REF) {
            note_tail_call(planner->plan, number, linked->types[step->index]);
        }
    }
}

/* A table is fixed if it is complete before any code that can see it runs. */
static void survey_segment(planner_t *planner, const program_segment_t *segment)
{
    plan_t *plan = planner->plan;
    for (uint32_t i = 0; i < segment->count; i++) {
        note_reference(planner, segment->references[i]);
    }
    if (!segment->is_active) {
        return;
    }
    const program_storage_t *table = &plan->program->tables.items[segment->target];
    if (table->module != segment->module ||
        (uint64_t)segment->offset + segment->count > table->limits.initial) {
        planner->table_changes[segment->target] = true;
    } else {
        memcpy(plan->fixed_tables[segment->target] + segment->offset, segment->references,
               segment->count * sizeof *segment->references);
    }
}

static void survey_typed_references(planner_t *planner)
{
    const program_t *program = planner->plan->program;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        note_reference(planner, program->functions.items[i].is_in_object ? reference_to(i) : 0);
    }
    for (uint32_t i = 0; i < program->types.count; i++) {
        uint32_t parent = program_parent_type(program, i);
        if (parent != NO_INDEX) {
            ARRAY_PUSH(&planner->graph.nodes[type_node(planner, parent)].targets,
                       type_node(planner, i));
        }
    }
    for (size_t i = 0; i < program->tables.count; i++) {
        const program_storage_t *table = &program->tables.items[i];
        note_reference(planner, table->type == 'r' ? table->initial : 0);
        planner->table_changes[i] |= table->initial != 0;
    }
}

static void survey(planner_t *planner)
{
    plan_t *plan = planner->plan;
    const program_t *program = plan->program;
    code_t code = {0};
    for (uint32_t i = 0; i < program->functions.count; i++) {
        if (!program->functions.items[i].host.member) {
            survey_function(planner, i, &code);
        }
    }
    code_free(&code);
    survey_typed_references(planner);
    for (size_t i = 0; i < program->globals.count; i++) {
        note_reference(
            planner, program->globals.items[i].type == 'r' ? program->globals.items[i].bits[0] : 0);
    }
    for (size_t i = 0; i < program->tables.count; i++) {
        plan->fixed_tables[i] =
            alloc_zeroed(program->tables.items[i].limits.initial, sizeof(uint32_t));
    }
    for (size_t i = 0; i < program->segments.count; i++) {
        if (program->segments.items[i].holds_functions) {
            survey_segment(planner, &program->segments.items[i]);
        }
    }
    for (size_t i = 0; i < program->tables.count; i++) {
        if (planner->table_changes[i] || program->tables.items[i].type != 'r') {
            free(plan->fixed_tables[i]);
            plan->fixed_tables[i] = NULL;
        }
    }
}

static void add_root(planner_t *planner, uint32_t function)
{
    planner->plan->functions[function].is_root = true;
    planner->plan->functions[function].is_shared = true;
    graph_explore(&planner->graph, function);
}

static void explore(planner_t *planner)
{
    plan_t *plan = planner->plan;
    const program_t *program = plan->program;
    for (size_t i = 0; i < program->exports.count; i++) {
        if (program->exports.items[i].kind == ITEM_FUNCTION) {
            add_root(planner, program->exports.items[i].number);
        }
    }
    for (size_t i = 0; i < program->modules.count; i++) {
        const program_module_t *linked = &program->modules.items[i];
        plan->has_names |= linked->module->has_names && !plan->drops_names;
        if (linked->module->start != NO_INDEX) {
            add_root(planner, linked->numbers[ITEM_FUNCTION][linked->module->start]);
        }
    }
    find_hot_functions(plan, &planner->graph);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        if (plan->functions[i].is_referenced) {
            add_root(planner, i);
        }
    }
    for (uint32_t i = 0; i < program->functions.count; i++) {
        plan->functions[i].is_needed = planner->graph.nodes[i].is_reached;
        plan->functions[i].may_recurse = planner->graph.nodes[i].is_in_cycle;
        plan->functions[i].needs_depth = planner->graph.nodes[i].reaches_cycle;
    }
    for (uint32_t i = 0; i < program->types.count; i++) {
        plan->type_needs_depth[i] = planner->graph.nodes[type_node(planner, i)].reaches_cycle;
    }
}

flow_function_t plan_flow_function(const plan_t *plan, uint32_t function, const code_t *code)
{
    const program_t *program = plan->program;
    const program_module_t *linked =
        &program->modules.items[program->functions.items[function].module];
    return (flow_function_t){code, program_signature(program, function), plan->contracts,
                             linked->numbers[ITEM_FUNCTION], function};
}

/* Callees go first. One that a cycle has left until later promises nothing in the meantime. */
static void find_contracts(planner_t *planner)
{
    plan_t *plan = planner->plan;
    const program_t *program = plan->program;
    code_t code = {0};
    for (size_t i = 0; i < planner->graph.finished.count; i++) {
        uint32_t number = planner->graph.finished.items[i];
        if (number >= program->functions.count || !plan_defines(plan, number)) {
            continue;
        }
        flow_function_t analysed = plan_flow_function(plan, number, &code);
        if (strpbrk(analysed.signature.parameters, "fF") ||
            strpbrk(analysed.signature.results, "fF")) {
            decode_simplified(&code, program, number);
            plan->contracts[number] =
                flow_find_contract(&analysed, plan->functions[number].is_root);
        }
    }
    code_free(&code);
}

void plan_make(plan_t *plan, const program_t *program)
{
    plan->program = program;
    plan->functions = alloc_zeroed(program->functions.count, sizeof *plan->functions);
    plan->contracts = alloc_zeroed(program->functions.count, sizeof *plan->contracts);
    plan->type_needs_depth = alloc_zeroed(program->types.count, sizeof(bool));
    plan->fixed_tables = alloc_zeroed(program->tables.count, sizeof(uint32_t *));
    planner_t planner = {plan, graph_new(program->functions.count + program->types.count),
                         alloc_zeroed(program->tables.count, sizeof(bool))};
    survey(&planner);
    explore(&planner);
    if (plan->is_optimised) {
        find_contracts(&planner);
    }
    plan->first_counters = plan->measures_coverage ? counters_lay_out(program) : NULL;
    divide_into_units(plan, &planner.graph);
    graph_free(&planner.graph);
    free(planner.table_changes);
}

void plan_free(plan_t *plan)
{
    for (size_t i = 0; plan->program && i < plan->program->tables.count; i++) {
        free(plan->fixed_tables[i]);
    }
    for (size_t i = 0; i < plan->units.count; i++) {
        free(plan->units.items[i].functions.items);
    }
    free(plan->first_counters);
    debugging_free(&plan->debugging);
    free(plan->fixed_tables);
    free(plan->type_needs_depth);
    free(plan->contracts);
    free(plan->functions);
    free(plan->units.items);
}

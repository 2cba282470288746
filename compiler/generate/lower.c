/* Lowers a function's control flow, locals and arithmetic, and adds its fuel, depth and name. */
#include "generate/lowering.h"
#include "generate/proofs/flow.h"
#include "machine/abi.h"

enum { FRAME_WEIGHT = 8 };

void lower_to(lowering_t *lowering, const char *takes, const char *gives, const char *format, ...)
{
    buffer_truncate(&lowering->text, 0);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&lowering->text, format, arguments);
    va_end(arguments);
    buffer_add_byte(&lowering->out, OP_CALL);
    add_unsigned_leb(&lowering->out, unit_intrinsic(lowering->unit, (signature_t){takes, gives},
                                                    buffer_bytes(&lowering->text)));
}

void lower_to_i32(lowering_t *lowering, uint32_t value)
{
    buffer_add_byte(&lowering->out, OP_I32_CONST);
    add_signed_leb(&lowering->out, (int32_t)value);
}

void lower_name(lowering_t *lowering)
{
    if (lowering->plan->has_names && !lowering->is_named) {
        lower_to(lowering, "", "", "NAME_FUNCTION(%u", reference_to(lowering->function));
    }
    lowering->is_named = true;
}

void lower_save_fuel(lowering_t *lowering)
{
    if (lowering->plan->is_metered) {
        lower_to(lowering, "", "", "SAVE_FUEL(");
    }
}

void lower_reload_fuel(lowering_t *lowering)
{
    if (lowering->plan->is_metered) {
        lower_to(lowering, "", "", "RELOAD_FUEL(");
    }
}

static void charge(lowering_t *lowering, uint32_t cost)
{
    if (lowering->plan->is_metered) {
        lower_name(lowering);
        lower_to(lowering, "", "", "CHARGE(%u", cost);
    }
}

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
        ++*account;
        if (op == OP_END && outer.count) {
            account = outer.items[--outer.count];
        }
    }
    free(outer.items);
    return entry_cost;
}

static lowered_block_t *block_at(const lowering_t *lowering, uint32_t depth)
{
    return &lowering->blocks.items[lowering->blocks.count - 1 - depth];
}

static void open_block(lowering_t *lowering, const instruction_t *step, size_t position)
{
    if (step->op == OP_LOOP) {
        lower_name(lowering);
    }
    ARRAY_PUSH(&lowering->blocks, (lowered_block_t){step->op, lowering->is_named, true});
    buffer_add_byte(&lowering->out, (uint8_t)step->op);
    if (step->index != NO_INDEX) {
        signature_t signature = lowering->linked->module->signatures.items[step->index];
        add_signed_leb(&lowering->out, unit_type(lowering->unit, signature));
    } else {
        buffer_add_byte(&lowering->out,
                        step->type ? lowered_type_code(step->type) : BLOCK_WITHOUT_RESULT);
    }
    if (step->op == OP_LOOP) {
        lower_to(lowering, "", "", "KEEP_STORES(");
        charge(lowering, lowering->loop_costs[position]);
    }
}

/* The name is stored as late as it can be, so paths that meet must agree on whether it has been. */
static void follow_name(lowering_t *lowering, const instruction_t *step)
{
    bool is_branch = step->op == OP_BR || step->op == OP_BR_IF;
    lowered_block_t *block = block_at(lowering, is_branch ? step->index : 0);
    if (step->op == OP_BR_TABLE || step->op == OP_UNREACHABLE ||
        (is_branch && block->op == OP_LOOP)) {
        lower_name(lowering);
    } else if (step->op != OP_RETURN) {
        block->is_named_at_end &= lowering->is_named;
    }
    if (step->op == OP_ELSE) {
        block->op = OP_ELSE;
        lowering->is_named = block->was_named_at_start;
    } else if (step->op == OP_END) {
        lowering->is_named =
            block->is_named_at_end && (block->op != OP_IF || block->was_named_at_start);
        lowering->blocks.count--;
    } else if (step->op != OP_BR_IF) {
        lowering->is_named = true; /* nothing falls through */
    }
}

/* Unused locals are dropped, since a few bytes can declare thousands. */
void lower_local(lowering_t *lowering, uint8_t op, uint32_t local)
{
    uint32_t *renumbered = &lowering->new_locals[local];
    if (local >= lowering->parameter_count && !*renumbered) {
        buffer_add_byte(&lowering->used_locals, lowering->code.locals.data[local]);
        *renumbered = (uint32_t)(lowering->parameter_count + lowering->used_locals.size);
    }
    buffer_add_byte(&lowering->out, op);
    add_unsigned_leb(&lowering->out, *renumbered ? *renumbered - 1 : local);
}

static void lower_operator(lowering_t *lowering, const instruction_t *step)
{
    const opcode_t *row = opcode(step->op);
    if (row->may_trap) {
        lower_name(lowering);
    }
    if (row->macro) {
        lower_to(lowering, row->takes, row->gives, "%s", row->macro);
    } else {
        buffer_add_bytes(&lowering->out, step->encoding);
    }
}

static void make_canonical(lowering_t *lowering, const instruction_t *step)
{
    /* A select vectorises, but would delay a value that the next trip is waiting for. */
    const instruction_t *steps = lowering->code.instructions.items;
    bool is_stored = step->user != NO_INDEX && opcode(steps[step->user].op)->access_size;
    const char *scalar = lowering->may_vectorise && is_stored ? "_BY_SELECT" : "";
    char lanes = opcode(step->op)->gives_lanes;
    const char type[] = {step->type, '\0'};
    lower_to(lowering, type, type, "CANONICAL%s(@",
             !lanes         ? scalar
             : lanes == 'f' ? "_f32x4"
                            : "_f64x2");
}

void lower_instruction(lowering_t *lowering, size_t position)
{
    const instruction_t *step = &lowering->code.instructions.items[position];
    switch (step->op) {
    case OP_NOP:
        break;
    case OP_BLOCK ... OP_IF:
        open_block(lowering, step, position);
        break;
    case OP_UNREACHABLE:
    case OP_ELSE:
    case OP_END ... OP_RETURN:
        follow_name(lowering, step);
        buffer_add_bytes(&lowering->out, step->encoding);
        break;
    case OP_LOCAL_GET ... OP_LOCAL_TEE:
        lower_local(lowering, (uint8_t)step->op, step->index);
        break;
    case OP_SELECT_TYPED:
        buffer_add_byte(&lowering->out, OP_SELECT);
        break;
    case OP_REF_NULL:
        lower_to_i32(lowering, 0);
        break;
    case OP_REF_IS_NULL:
        buffer_add_byte(&lowering->out, OP_I32_EQZ);
        break;
    case OP_REF_FUNC:
        lower_to_i32(lowering, reference_to(lowering->linked->numbers[ITEM_FUNCTION][step->index]));
        break;
    default:
        if (!lower_storage(lowering, step) && !lower_call(lowering, step)) {
            lower_operator(lowering, step);
        }
    }
    if (lowering->nan_shows[position]) {
        make_canonical(lowering, step);
    }
}

static void add_body(unit_t *unit, const lowering_t *lowering)
{
    buffer_t opening = {0};
    add_unsigned_leb(&opening, lowering->used_locals.size);
    for (size_t i = 0; i < lowering->used_locals.size; i++) {
        buffer_add_byte(&opening, 1);
        buffer_add_byte(&opening, lowered_type_code((char)lowering->used_locals.data[i]));
    }
    if (lowering->has_streams) {
        buffer_add_byte(&opening, OP_CALL);
        add_unsigned_leb(&opening, unit_intrinsic(unit, (signature_t){"", ""},
                                                  bytes_of_text("DECLARE_STREAMS(")));
    }
    add_unsigned_leb(&unit->bodies, opening.size + lowering->out.size);
    buffer_add_bytes(&unit->bodies, buffer_bytes(&opening));
    buffer_add_bytes(&unit->bodies, buffer_bytes(&lowering->out));
    buffer_free(&opening);
}

static void lower_body(lowering_t *lowering)
{
    const code_t *code = &lowering->code;
    ARRAY_PUSH(&lowering->blocks, (lowered_block_t){OP_BLOCK, false, true});
    if (lowering->plan->functions[lowering->function].may_recurse) {
        lower_name(lowering);
        lower_to(lowering, "", "", "DESCEND(%zu",
                 FRAME_WEIGHT + code->locals.size + code->deepest_stack);
    }
    charge(lowering, count_costs(code, lowering->loop_costs));
    for (size_t at = 0; at < code->instructions.count;) {
        bool is_loop = code->instructions.items[at].op == OP_LOOP;
        size_t taken =
            is_loop && lowering->plan->is_optimised ? lower_counted_loop(lowering, at) : 0;
        if (taken) {
            at += taken;
        } else {
            lower_instruction(lowering, at++);
        }
    }
}

/* A memory never shrinks. */
static uint64_t first_memory_size(const lowering_t *lowering)
{
    const program_module_t *linked = lowering->linked;
    if (!linked->module->items[ITEM_MEMORY].count) {
        return 0;
    }
    const program_storage_t *memories = lowering->plan->program->memories.items;
    return memories[linked->numbers[ITEM_MEMORY][0]].limits.initial * GUEST_PAGE_SIZE;
}

void lower_function(unit_t *unit, uint32_t function)
{
    const plan_t *plan = unit->file.plan;
    const program_function_t *original = &plan->program->functions.items[function];
    signature_t signature = program_signature(plan->program, function);
    c_file_need_function(&unit->file, function);
    if (plan->functions[function].makes_tail_calls) {
        c_file_add_tail_loop(&unit->file, function);
    }
    add_unsigned_leb(&unit->function_types, unit_type(unit, signature));

    lowering_t lowering = {unit, plan, &plan->program->modules.items[original->module],
                           .function = function, .parameter_count = strlen(signature.parameters)};
    code_decode_valid(&lowering.code, lowering.linked->module, original->index);
    flow_function_t analysed = plan_flow_function(plan, function, &lowering.code);
    lowering.nan_shows = flow_find_visible_nans(&analysed);
    lowering.is_inside = flow_find_safe_accesses(&lowering.code, first_memory_size(&lowering));
    lowering.is_covered = flow_find_covered_accesses(&lowering.code);
    lowering.loop_costs = alloc_zeroed(lowering.code.instructions.count, sizeof(uint32_t));
    lowering.new_locals = alloc_zeroed(lowering.code.locals.size, sizeof(uint32_t));
    lower_body(&lowering);
    add_body(unit, &lowering);

    free(lowering.nan_shows);
    free(lowering.is_inside);
    free(lowering.is_covered);
    free(lowering.loop_costs);
    free(lowering.new_locals);
    free(lowering.blocks.items);
    buffer_free(&lowering.used_locals);
    buffer_free(&lowering.text);
    buffer_free(&lowering.out);
    code_free(&lowering.code);
}

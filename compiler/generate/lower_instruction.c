/* Lowers control flow, locals and arithmetic, and hands on the rest. */
#include "generate/lowering.h"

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
    buffer_add_byte(&lowering->routine.out, (uint8_t)step->op);
    if (step->index != NO_INDEX) {
        signature_t signature = lowering->linked->module->signatures.items[step->index];
        add_signed_leb(&lowering->routine.out, unit_type(lowering->unit, signature));
    } else {
        buffer_add_byte(&lowering->routine.out,
                        step->type ? lowered_type_code(step->type) : BLOCK_WITHOUT_RESULT);
    }
    if (step->op == OP_LOOP) {
        lower_to(lowering, "", "", "KEEP_STORES(");
        lower_charge(lowering, lowering->loop_costs[position]);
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

static bool is_nonzero_constant(const lowering_t *lowering, uint32_t position)
{
    if (position == NO_INDEX) {
        return false;
    }
    const instruction_t *step = &lowering->code.instructions.items[position];
    return (step->op == OP_F32_CONST && (uint32_t)step->value << 1) ||
           (step->op == OP_F64_CONST && step->value << 1);
}

/* See DISGUISED in machine/instructions.h. Only two zeros trouble an optimiser. */
static const char *second_operand_form(const lowering_t *lowering, const instruction_t *step)
{
    if (is_nonzero_constant(lowering, step->operands[0]) ||
        is_nonzero_constant(lowering, step->operands[1])) {
        return "UNDISGUISED";
    }
    return lowering->may_vectorise ? "DISGUISED_BY_SUM" : "DISGUISED";
}

static void lower_operator(lowering_t *lowering, const instruction_t *step)
{
    const opcode_t *row = opcode(step->op);
    if (row->may_trap) {
        lower_name(lowering);
    }
    if (row->lane_count) {
        lower_to(lowering, row->takes, row->gives, "%s, %u", row->macro, step->lane);
    } else if (row->macro) {
        lower_to(lowering, row->takes, row->gives, "%s%s", row->macro,
                 row->orders_floats ? second_operand_form(lowering, step) : "");
    } else {
        buffer_add_bytes(&lowering->routine.out, step->encoding);
    }
}

static void lower_select(lowering_t *lowering, const instruction_t *step)
{
    clamp_t clamp = flow_find_clamp(&lowering->code, lowering->position);
    if (clamp == CLAMP_NONE || strcmp(second_operand_form(lowering, step), "DISGUISED") != 0) {
        buffer_add(&lowering->routine.out,
                   (uint8_t[]){OP_SELECT_TYPED, 1, lowered_type_code(step->type)}, 3);
        return;
    }
    lower_to(lowering, (char[]){step->type, step->type, 'i', '\0'}, (char[]){step->type, '\0'},
             "CLAMP(%ss%c", clamp == CLAMP_TO_LESSER ? "min" : "max",
             step->type == 'f' ? 's' : 'd');
}

static const uint8_t *last_16_bytes(const instruction_t *step)
{
    return step->encoding.data + step->encoding.size - 16;
}

static void lower_shuffle(lowering_t *lowering, const uint8_t picks[16])
{
    buffer_t list = {0};
    for (size_t i = 0; i < 16; i++) {
        buffer_format(&list, "%s%u", i ? ", " : "", picks[i]);
    }
    lower_to(lowering, "vv", "v", "SHUFFLE((%s)", buffer_text(&list));
    buffer_free(&list);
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

/* Then nothing is hoisted or shared, and the values that a frame holds are the guest's own. */
static void isolate(lowering_t *lowering, const instruction_t *step)
{
    if (step->type && step->op >= OP_CALL && step->op != OP_RETURN_CALL &&
        step->op != OP_RETURN_CALL_INDIRECT) {
        const char type[] = {step->type, '\0'};
        lower_to(lowering, type, type, "ISOLATE_%s(@",
                 strchr("fFv", step->type) ? "FLOAT" : "INTEGER");
    }
}

void lower_instruction(lowering_t *lowering, size_t position)
{
    const instruction_t *step = &lowering->code.instructions.items[position];
    lowering->position = position;
    lower_debug_before(lowering);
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
        buffer_add_bytes(&lowering->routine.out, step->encoding);
        break;
    case OP_LOCAL_GET ... OP_LOCAL_TEE:
        lower_local(lowering, (uint8_t)step->op, step->index);
        break;
    case OP_SELECT:
    case OP_SELECT_TYPED:
        lower_select(lowering, step);
        break;
    case OP_V128_CONST:
        lower_to_vector(lowering, load_u64(last_16_bytes(step)), load_u64(last_16_bytes(step) + 8));
        break;
    case OP_SHUFFLE:
        lower_shuffle(lowering, last_16_bytes(step));
        break;
    case OP_REF_NULL:
        lower_to_i32(lowering, 0);
        break;
    case OP_REF_IS_NULL:
        buffer_add_byte(&lowering->routine.out, OP_I32_EQZ);
        break;
    case OP_REF_FUNC:
        lower_to_i32(lowering, reference_to(lowering->linked->numbers[ITEM_FUNCTION][step->index]));
        break;
    default:
        if (!lower_storage(lowering, step) && !lower_call(lowering, step) &&
            !lower_heap(lowering, step)) {
            lower_operator(lowering, step);
        }
    }
    lower_debug_after(lowering);
    if (lowering->nan_fates[position] != NAN_HIDDEN) {
        make_canonical(lowering, step);
    }
    if (step->user != NO_INDEX && !step->place && lowering->accesses.items[step->user].shift) {
        lower_to_i32(lowering, lowering->accesses.items[step->user].shift);
        buffer_add_byte(&lowering->routine.out, OP_I32_SUB);
    }
    if (lowering->unit->has_small_frames &&
        lowering->plan->functions[lowering->function].may_recurse) {
        isolate(lowering, step);
    }
}

/* A forward analysis of straight-line code: what constants, masks and narrow loads imply. */
#include "generate/proofs/flow.h"

typedef struct {
    uint32_t most;
    uint32_t stretch; /* it holds only within that stretch of code */
} local_bound_t;

static uint64_t all_bits_up_to(uint64_t value)
{
    return value ? UINT64_MAX >> __builtin_clzll(value) : 0;
}

static uint64_t bound_of(const instruction_t *steps, const uint32_t *bounds,
                         const instruction_t *step)
{
    uint64_t left = step->operands[0] == NO_INDEX ? UINT32_MAX : bounds[step->operands[0]];
    uint64_t right = step->operands[1] == NO_INDEX ? UINT32_MAX : bounds[step->operands[1]];
    bool is_exact = step->operands[1] != NO_INDEX && steps[step->operands[1]].op == OP_I32_CONST;
    switch (step->op) {
    case OP_I32_CONST:
        return step->value;
    case OP_I32_LOAD8_U:
        return UINT8_MAX;
    case OP_I32_LOAD16_U:
        return UINT16_MAX;
    case OP_I32_EQZ ... OP_F64_GE:
        return 1;
    case OP_I32_ADD:
        return left + right;
    case OP_I32_MUL:
        return left * right;
    case OP_I32_DIV_U:
        return is_exact && right ? left / right : left;
    case OP_I32_REM_U:
    case OP_I32_AND:
        return left < right ? left : right;
    case OP_I32_OR:
    case OP_I32_XOR:
        return all_bits_up_to(left | right) < left + right ? all_bits_up_to(left | right)
                                                           : left + right;
    case OP_I32_SHL:
        return is_exact ? left << (right & 31) : UINT32_MAX;
    case OP_I32_SHR_U:
        return is_exact ? left >> (right & 31) : left;
    case OP_SELECT:
        return left > right ? left : right;
    case OP_LOCAL_SET:
    case OP_LOCAL_TEE:
        return left;
    default:
        return UINT32_MAX;
    }
}

void flow_find_safe_accesses(const flow_accesses_t *accesses, uint64_t memory_size)
{
    const code_t *code = accesses->code;
    const instruction_t *steps = code->instructions.items;
    uint32_t *bounds = alloc_zeroed(code->instructions.count, sizeof *bounds);
    local_bound_t *locals = alloc_zeroed(code->locals.size, sizeof *locals);
    uint32_t stretch = 1;
    for (size_t i = 0; i < code->instructions.count; i++) {
        const instruction_t *step = &steps[i];
        uint8_t size = opcode(step->op)->access_size;
        accesses->items[i].is_inside =
            size && step->operands[0] != NO_INDEX &&
            bounds[step->operands[0]] + step->value + size <= memory_size;
        uint64_t bound = bound_of(steps, bounds, step);
        bounds[i] = bound < UINT32_MAX ? (uint32_t)bound : UINT32_MAX; /* beyond, it may wrap */
        if (is_jumped_to(step)) {
            stretch++;
        } else if (step->op == OP_LOCAL_GET && locals[step->index].stretch == stretch) {
            bounds[i] = locals[step->index].most;
        } else if (sets_local(step)) {
            locals[step->index] = (local_bound_t){bounds[i], stretch};
        }
    }
    free(locals);
    free(bounds);
}

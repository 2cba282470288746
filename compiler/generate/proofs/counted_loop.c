#include "generate/proofs/counted_loop.h"

enum { OP_I32_NE = 0x47, OP_I32_LT_S, OP_I32_LT_U, OP_I32_GT_S, OP_I32_GT_U };
enum { LONGEST_STRIDE = 1 << 16 };

/* One trip, run on symbols. */
typedef struct {
    const instruction_t *steps;
    size_t first;
    size_t branch;
    linear_t values[LONGEST_COUNTED_LOOP];
} trip_t;

static linear_t constant(uint32_t value)
{
    return (linear_t){.is_known = true, .constant = value};
}

/* left + factor * right */
static linear_t add(linear_t left, uint32_t factor, linear_t right)
{
    left.is_known &= right.is_known;
    left.constant += factor * right.constant;
    for (uint32_t i = 0; i < right.term_count; i++) {
        uint32_t at = 0;
        while (at < left.term_count && left.terms[at].local != right.terms[i].local) {
            at++;
        }
        if (at == MOST_TERMS) {
            return (linear_t){0};
        }
        left.term_count += at == left.term_count;
        left.terms[at].local = right.terms[i].local;
        left.terms[at].factor += factor * right.terms[i].factor;
    }
    return left;
}

static linear_t operand(const trip_t *trip, size_t position, size_t which)
{
    uint32_t maker = trip->steps[position].operands[which];
    return maker == NO_INDEX ? (linear_t){0} : trip->values[maker - trip->first];
}

static linear_t local_before(const trip_t *trip, size_t position, uint32_t local)
{
    while (position-- > trip->first) {
        const instruction_t *step = &trip->steps[position];
        if (sets_local(step) && step->index == local) {
            return trip->values[position - trip->first];
        }
    }
    return (linear_t){.is_known = true, .term_count = 1, .terms = {{local, 1}}};
}

static linear_t evaluate(const trip_t *trip, size_t position)
{
    const instruction_t *step = &trip->steps[position];
    linear_t left = operand(trip, position, 0);
    linear_t right = operand(trip, position, 1);
    bool by_constant = right.is_known && !right.term_count;
    switch (step->op) {
    case OP_I32_CONST:
        return constant((uint32_t)step->value);
    case OP_LOCAL_GET:
        return step->type == 'i' ? local_before(trip, position, step->index) : (linear_t){0};
    case OP_LOCAL_SET:
    case OP_LOCAL_TEE:
        return left;
    case OP_I32_ADD:
        return add(left, 1, right);
    case OP_I32_SUB:
        return add(left, UINT32_MAX, right);
    case OP_I32_MUL:
        return by_constant ? add(constant(0), right.constant, left) : (linear_t){0};
    case OP_I32_SHL:
        return by_constant ? add(constant(0), 1u << (right.constant & 31), left) : (linear_t){0};
    default:
        return (linear_t){0};
    }
}

/* False unless the value changes by the same small amount on every trip. */
static bool find_stride(const trip_t *trip, linear_t value, int32_t *stride)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < value.term_count; i++) {
        linear_t next = local_before(trip, trip->branch, value.terms[i].local);
        if (!next.is_known || next.term_count != 1 || next.terms[0].factor != 1 ||
            next.terms[0].local != value.terms[i].local) {
            return false;
        }
        sum += value.terms[i].factor * next.constant;
    }
    *stride = (int32_t)sum;
    return value.is_known && *stride >= -LONGEST_STRIDE && *stride <= LONGEST_STRIDE;
}

static bool find_count(const trip_t *trip, counted_loop_t *loop)
{
    uint32_t test = trip->steps[trip->branch].operands[0];
    if (test == NO_INDEX) {
        return false;
    }
    unsigned op = trip->steps[test].op;
    bool compares = op >= OP_I32_NE && op <= OP_I32_GT_U;
    bool is_reversed = op == OP_I32_GT_S || op == OP_I32_GT_U;
    loop->stops_at_equal = !compares || op == OP_I32_NE;
    loop->rising = compares ? operand(trip, test, is_reversed) : trip->values[test - trip->first];
    loop->limit = compares ? operand(trip, test, !is_reversed) : constant(0);
    if (loop->stops_at_equal) {
        loop->rising = add(loop->rising, UINT32_MAX, loop->limit);
        loop->limit = constant(0);
    } else if (op == OP_I32_LT_S || op == OP_I32_GT_S) {
        loop->rising.constant += 1u << 31;
        loop->limit.constant += 1u << 31;
    }
    int32_t drift;
    if (!find_stride(trip, loop->rising, &loop->step) || !find_stride(trip, loop->limit, &drift)) {
        return false;
    }
    if (loop->stops_at_equal && loop->step < 0) {
        loop->rising = add(constant(0), UINT32_MAX, loop->rising);
        loop->step = -loop->step;
    }
    return loop->step > 0 && !drift;
}

/* It has no branch or call, and cannot trap except by an access of a whole value. */
static bool is_simple(const instruction_t *step)
{
    const opcode_t *row = opcode(step->op);
    if (row->access_size) {
        return step->op < OP_SIMD || row->access_size == 16;
    }
    return (row->takes && !row->may_trap) || (step->op >= OP_DROP && step->op <= OP_GLOBAL_GET) ||
           (step->op >= OP_I32_CONST && step->op <= OP_F64_CONST) || step->op == OP_V128_CONST ||
           step->op == OP_SHUFFLE;
}

static bool find_streams(const trip_t *trip, const bool *is_inside, counted_loop_t *loop)
{
    bool moves = false;
    for (size_t at = trip->first; at < trip->branch; at++) {
        int32_t size = opcode(trip->steps[at].op)->access_size;
        if (!size || is_inside[at]) {
            continue;
        }
        stream_t stream = {.position = at, .address = operand(trip, at, 0)};
        if (loop->stream_count == MOST_STREAMS ||
            !find_stride(trip, stream.address, &stream.stride)) {
            return false;
        }
        loop->streams[loop->stream_count++] = stream;
        loop->is_contiguous &= stream.stride == size;
        moves |= stream.stride != 0;
    }
    return moves;
}

bool counted_loop_find(const code_t *code, size_t position, const bool *is_inside,
                       counted_loop_t *loop)
{
    const instruction_t *steps = code->instructions.items;
    size_t branch = position + 1;
    while (branch - position < LONGEST_COUNTED_LOOP && is_simple(&steps[branch])) {
        branch++;
    }
    if (steps[position].index != NO_INDEX || steps[position].type || steps[branch].op != OP_BR_IF ||
        steps[branch].index || steps[branch + 1].op != OP_END) {
        return false;
    }
    trip_t trip = {.steps = steps, .first = position + 1, .branch = branch};
    for (size_t at = trip.first; at < branch; at++) {
        trip.values[at - trip.first] = evaluate(&trip, at);
    }
    *loop = (counted_loop_t){.branch = branch, .is_contiguous = true};
    return find_count(&trip, loop) && find_streams(&trip, is_inside, loop);
}

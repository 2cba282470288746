#include "generate/proofs/counted_loop.h"

enum { OP_I32_NE = 0x47, OP_I32_LT_S, OP_I32_LT_U, OP_I32_GT_S, OP_I32_GT_U };
enum {
    LONGEST_STRIDE = 1 << 16,
    LONGEST_WITH_BRANCHES = 128,
    MOST_CASES = 4,
    FURTHEST_CARRIED = 4
};

/* One trip, run on symbols. */
typedef struct {
    const instruction_t *steps;
    const uint32_t *joins;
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

/* The last before that position; NO_INDEX if the trip has none. */
static uint32_t latest_set(const trip_t *trip, size_t position, uint32_t local)
{
    while (position-- > trip->first) {
        if (sets_local(&trip->steps[position]) && trip->steps[position].index == local) {
            return (uint32_t)position;
        }
    }
    return NO_INDEX;
}

static bool runs_before(const trip_t *trip, size_t earlier, size_t later)
{
    return later < trip->joins[earlier - trip->first];
}

static linear_t local_before(const trip_t *trip, size_t position, uint32_t local)
{
    uint32_t set = latest_set(trip, position, local);
    return set == NO_INDEX ? (linear_t){.is_known = true, .term_count = 1, .terms = {{local, 1}}}
           : runs_before(trip, set, position) ? trip->values[set - trip->first]
                                              : (linear_t){0};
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

/* An access has to be of a whole value. */
static bool is_simple(const instruction_t *step)
{
    uint8_t size = opcode(step->op)->access_size;
    return only_accesses_trap(step) && step->op != OP_GLOBAL_SET &&
           (!size || step->op < OP_SIMD || size == 16);
}

static bool find_streams(const trip_t *trip, const access_t *accesses, counted_loop_t *loop)
{
    bool moves = false;
    for (size_t at = trip->first; at < trip->branch; at++) {
        const opcode_t *row = opcode(trip->steps[at].op);
        stream_t stream = {at, operand(trip, at, 0), .carrier = NO_INDEX};
        if (!row->access_size) {
            continue;
        }
        if (loop->stream_count == MOST_STREAMS ||
            !find_stride(trip, stream.address, &stream.stride)) {
            loop->is_contiguous = false;
            if (accesses[at].is_inside) {
                continue;
            }
            return false;
        }
        loop->streams[loop->stream_count++] = stream;
        loop->is_contiguous &=
            stream.stride == row->access_size || (!stream.stride && row->gives[0]);
        moves |= stream.stride && !accesses[at].is_inside;
    }
    return moves;
}

/* The stream that a local's value at the end of a trip was loaded from, that many trips before. */
static const stream_t *find_origin(const trip_t *trip, const counted_loop_t *loop, uint32_t local,
                                   uint32_t *distance)
{
    size_t reader = trip->branch;
    for (*distance = 0; *distance < FURTHEST_CARRIED;) {
        uint32_t maker = latest_set(trip, reader, local);
        if (maker == NO_INDEX) {
            ++*distance;
            reader = trip->branch;
            continue;
        }
        if (trip->joins[maker - trip->first] != NO_INDEX) {
            return NULL;
        }
        while (maker != NO_INDEX && sets_local(&trip->steps[maker])) {
            maker = trip->steps[maker].operands[0];
        }
        if (maker == NO_INDEX || trip->steps[maker].op != OP_LOCAL_GET) {
            const stream_t *stream = loop->streams;
            const stream_t *end = stream + loop->stream_count;
            while (stream < end && stream->position != maker) {
                stream++;
            }
            return stream < end && stream->stride && trip->steps[maker].type != 'v' ? stream : NULL;
        }
        local = trip->steps[maker].index;
        reader = maker;
    }
    return NULL;
}

static bool carry(const trip_t *trip, uint32_t local, counted_loop_t *loop)
{
    for (size_t i = 0; i < loop->stream_count; i++) {
        if (loop->streams[i].carrier == local) {
            return true;
        }
    }
    uint32_t distance;
    const stream_t *origin = find_origin(trip, loop, local, &distance);
    if (!origin || loop->stream_count == MOST_STREAMS) {
        return false;
    }
    stream_t stream = *origin;
    stream.address.constant -= (distance + 1) * (uint32_t)origin->stride;
    stream.carrier = local;
    loop->streams[loop->stream_count++] = stream;
    return true;
}

static bool is_always_set_before(const trip_t *trip, size_t position, uint32_t local)
{
    uint32_t set = latest_set(trip, position, local);
    while (set != NO_INDEX && !runs_before(trip, set, position)) {
        set = latest_set(trip, set, local);
    }
    return set != NO_INDEX;
}

/* Adds a stream for each carried value. False, with none added, if a trip needs anything else from
 * the one before but a count. */
static bool free_trips_of_each_other(const trip_t *trip, counted_loop_t *loop)
{
    size_t own_count = loop->stream_count;
    for (size_t at = trip->first; at < trip->branch; at++) {
        const instruction_t *step = &trip->steps[at];
        int32_t stride;
        if (step->op == OP_LOCAL_GET && !is_always_set_before(trip, at, step->index) &&
            !find_stride(trip, local_before(trip, trip->first, step->index), &stride) &&
            !carry(trip, step->index, loop)) {
            loop->stream_count = own_count;
            return false;
        }
    }
    return true;
}

/* Running it needlessly costs a vector instruction or two. */
static bool is_cheap(const code_t *code, const instruction_t *step)
{
    const opcode_t *row = opcode(step->op);
    return step->op <= OP_BR_TABLE ||
           ((!step->type || step->type == 'i') && (row->access_size || !row->macro) &&
            (!names_local(step) || code->locals.data[step->index] == 'i'));
}

/* The open blocks within the loop. */
typedef struct {
    uint32_t skipped_from[DEEPEST_IN_COUNTED_LOOP]; /* its first branch; or NO_INDEX */
    uint32_t depth;
} nesting_t;

static bool note_branch(nesting_t *nesting, uint32_t label, uint32_t position)
{
    uint32_t *first =
        &nesting->skipped_from[label < nesting->depth ? nesting->depth - 1 - label : 0];
    *first = *first < position ? *first : position;
    return label < nesting->depth;
}

/* Inner blocks end first, and their joins are the nearer. */
static void land(const nesting_t *nesting, size_t first, uint32_t position, counted_loop_t *loop)
{
    for (size_t at = (size_t)nesting->skipped_from[nesting->depth - 1] + 1; at < position; at++) {
        loop->joins[at - first] =
            loop->joins[at - first] < position ? loop->joins[at - first] : position;
    }
}

/* Of a branch that is always taken, and so is followed by the end of its block or arm. */
static bool leaves_nothing(const instruction_t *step)
{
    return step->stack_height == (step->op == OP_BR_TABLE);
}

static bool follow_control(const code_t *code, size_t first, uint32_t at, nesting_t *nesting,
                           counted_loop_t *loop)
{
    const instruction_t *step = &code->instructions.items[at];
    bool stays_inside = true;
    switch (step->op) {
    case OP_BLOCK:
    case OP_IF:
        if (nesting->depth == DEEPEST_IN_COUNTED_LOOP || step->index != NO_INDEX || step->type) {
            return false;
        }
        nesting->skipped_from[nesting->depth++] = step->op == OP_IF ? at : NO_INDEX;
        return true;
    case OP_ELSE:
    case OP_END:
        if (nesting->depth) {
            land(nesting, first, at, loop);
        }
        return step->op == OP_ELSE ? nesting->depth : nesting->depth--;
    case OP_BR:
    case OP_BR_IF:
        return (step->op == OP_BR_IF || leaves_nothing(step)) &&
               note_branch(nesting, step->index, at);
    case OP_BR_TABLE:
        for (size_t i = 0; i < step->value; i++) {
            stays_inside &= note_branch(nesting, code->labels.items[step->index + i], at);
        }
        return stays_inside && step->value <= MOST_CASES && leaves_nothing(step);
    default:
        return false;
    }
}

/* Its body must end in the only branch that leaves the body's own blocks. */
static bool find_body(const code_t *code, size_t first, counted_loop_t *loop)
{
    const instruction_t *steps = code->instructions.items;
    nesting_t nesting = {0};
    bool is_all_cheap = true;
    for (uint32_t at = (uint32_t)first; at - first < LONGEST_COUNTED_LOOP; at++) {
        loop->joins[at - first] = NO_INDEX;
        if (!nesting.depth && steps[at].op == OP_BR_IF) {
            loop->branch = at;
            return !steps[at].index && steps[at + 1].op == OP_END &&
                   (!loop->has_branches || (is_all_cheap && at - first <= LONGEST_WITH_BRANCHES));
        }
        is_all_cheap &= is_cheap(code, &steps[at]);
        if (!is_simple(&steps[at])) {
            loop->has_branches = true;
            if (!follow_control(code, first, at, &nesting, loop)) {
                return false;
            }
        }
    }
    return false;
}

bool counted_loop_find(const flow_accesses_t *accesses, size_t position, counted_loop_t *loop)
{
    const code_t *code = accesses->code;
    const instruction_t *steps = code->instructions.items;
    *loop = (counted_loop_t){.is_contiguous = true};
    if (steps[position].index != NO_INDEX || steps[position].type ||
        !find_body(code, position + 1, loop)) {
        return false;
    }
    trip_t trip = {steps, loop->joins, .first = position + 1, .branch = loop->branch};
    for (size_t at = trip.first; at < trip.branch; at++) {
        trip.values[at - trip.first] = evaluate(&trip, at);
        uint32_t set =
            steps[at].op == OP_LOCAL_GET ? latest_set(&trip, at, steps[at].index) : NO_INDEX;
        loop->setters[at - trip.first] =
            set != NO_INDEX && runs_before(&trip, set, at) ? set : NO_INDEX;
    }
    if (!find_count(&trip, loop) || !find_streams(&trip, accesses->items, loop)) {
        return false;
    }
    bool will_vectorise = loop->is_contiguous && free_trips_of_each_other(&trip, loop);
    return will_vectorise || !loop->has_branches;
}

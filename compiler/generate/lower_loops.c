/* Lowers a counted loop as a check and two copies; see counted_loop.h. */
#include "generate/lowering.h"
#include "generate/proofs/counted_loop.h"
#include "machine/abi.h"

static void push_linear(lowering_t *lowering, const linear_t *value)
{
    lower_to_i32(lowering, value->constant);
    for (uint32_t i = 0; i < value->term_count; i++) {
        lower_local(lowering, OP_LOCAL_GET, value->terms[i].local);
        if (value->terms[i].factor != 1) {
            lower_to_i32(lowering, value->terms[i].factor);
            buffer_add_byte(&lowering->routine.out, OP_I32_MUL);
        }
        buffer_add_byte(&lowering->routine.out, OP_I32_ADD);
    }
}

static const opcode_t *row_of(const lowering_t *lowering, const stream_t *stream)
{
    return opcode(lowering->code.instructions.items[stream->position].op);
}

static void lower_stream(lowering_t *lowering, const counted_loop_t *loop, size_t number,
                         const char *form)
{
    const opcode_t *row = row_of(lowering, &loop->streams[number]);
    char *text =
        alloc_format("%s_%s, %zu, %d", form, row->macro, number, loop->streams[number].stride);
    lower_access_to(lowering, loop->streams[number].position, row->gives[0] ? "" : row->takes,
                    text);
    free(text);
}

/* Memory must have the value that its local has now, and no store may change any that follow. */
static void check_carried(lowering_t *lowering, const counted_loop_t *loop, size_t number)
{
    const stream_t *stream = &loop->streams[number];
    const opcode_t *row = row_of(lowering, stream);
    for (size_t i = 0; i < loop->stream_count; i++) {
        if (!row_of(lowering, &loop->streams[i])->gives[0]) {
            lower_to(lowering, "", "", "REQUIRE_APART(%zu, %d, %zu, %d", number, stream->stride, i,
                     loop->streams[i].stride);
        }
    }
    lower_local(lowering, OP_LOCAL_GET, stream->carrier);
    lower_to(lowering, row->gives, "", "REQUIRE_FIRST_%s, %zu", row->macro, number);
}

static void lower_check(lowering_t *lowering, const counted_loop_t *loop, uint32_t cost)
{
    push_linear(lowering, &loop->rising);
    push_linear(lowering, &loop->limit);
    lower_to(lowering, "ii", "", "COUNT_TRIPS_%s(%du", loop->stops_at_equal ? "TO" : "BELOW",
             loop->step);
    uint32_t memory = lowering->linked->numbers[ITEM_MEMORY][0];
    for (size_t i = 0; i < loop->stream_count; i++) {
        const stream_t *stream = &loop->streams[i];
        const instruction_t *access = &lowering->code.instructions.items[stream->position];
        push_linear(lowering, &stream->address);
        lower_to(lowering, "i", "", "OPEN_STREAM(%zu, %d, %u, %uull, %lluull, %u", i,
                 stream->stride, memory,
                 lowering->plan->program->memories.items[memory].limits.initial,
                 (unsigned long long)access->value, opcode(access->op)->access_size);
        if (stream->carrier != NO_INDEX) {
            check_carried(lowering, loop, i);
        }
    }
    lower_to(lowering, "", "i", "START_TRIPS(%u", cost);
}

typedef struct {
    lowering_t *lowering;
    const counted_loop_t *loop;
    size_t first;
    uint32_t depth; /* of the body's own blocks */
    size_t next_stream;
} fast_copy_t;

/* Each block has two *meetings*, where the branches to it land: its else, and its end. */
static void branch_if(const fast_copy_t *copy, uint32_t label)
{
    lower_to(copy->lowering, "i", "", "SKIP_IF(%u", 2 * (copy->depth - label) - 1);
}

static void branch(const fast_copy_t *copy, uint32_t label)
{
    lower_to_i32(copy->lowering, 1);
    branch_if(copy, label);
}

static void flatten_control(fast_copy_t *copy, size_t position)
{
    lowering_t *lowering = copy->lowering;
    const instruction_t *step = &lowering->code.instructions.items[position];
    copy->depth += step->op == OP_BLOCK || step->op == OP_IF;
    uint32_t at_else = 2 * copy->depth - 2;
    if (step->op == OP_IF) {
        buffer_add_byte(&lowering->routine.out, OP_I32_EQZ);
        lower_to(lowering, "i", "", "SKIP_IF(%u", at_else);
    } else if (step->op == OP_ELSE) {
        branch(copy, 0);
        lower_to(lowering, "", "", "MEET(%u", at_else);
    } else if (step->op == OP_END) {
        lower_to(lowering, "", "", "MEET(%u", at_else);
        lower_to(lowering, "", "", "MEET(%u", at_else + 1);
        if (copy->loop->joins[position - copy->first] == NO_INDEX) {
            lower_to(lowering, "", "", "ALL_HAVE_MET(");
        }
        copy->depth--;
    } else if (step->op == OP_BR_TABLE) {
        const uint32_t *labels = &lowering->code.labels.items[step->index];
        lower_to(lowering, "i", "", "CHOOSE_CASE(");
        for (uint32_t i = 0; i + 1 < step->value; i++) {
            lower_to(lowering, "", "i", "IS_CASE(%u", i);
            branch_if(copy, labels[i]);
        }
        branch(copy, labels[step->value - 1]);
    } else if (step->op != OP_BLOCK) {
        (step->op == OP_BR ? branch : branch_if)(copy, step->index);
    }
}

/* Those who are sure to come after it take the value itself, so that they do not seem to need the
 * local's old one. */
static void set_unless_skipped(const fast_copy_t *copy, size_t position)
{
    lowering_t *lowering = copy->lowering;
    const instruction_t *step = &lowering->code.instructions.items[position];
    lower_to(lowering, "i", "", "NOTE_MADE(%zu", position);
    lower_local(lowering, OP_LOCAL_GET, step->index);
    lower_to(lowering, "i", "i", "UNLESS_SKIPPED(made_%zu", position);
    lower_local(lowering, OP_LOCAL_SET, step->index);
    if (step->op == OP_LOCAL_TEE) {
        lower_to(lowering, "", "i", "MADE(%zu", position);
    }
}

static void lower_fast_instruction(fast_copy_t *copy, size_t position)
{
    lowering_t *lowering = copy->lowering;
    const counted_loop_t *loop = copy->loop;
    const instruction_t *step = &lowering->code.instructions.items[position];
    bool may_be_skipped = loop->joins[position - copy->first] != NO_INDEX;
    uint32_t setter = loop->setters[position - copy->first];
    if (copy->next_stream < loop->stream_count &&
        loop->streams[copy->next_stream].position == position) {
        if (step->type) {
            buffer_add_byte(&lowering->routine.out, OP_DROP);
        }
        lower_stream(lowering, loop, copy->next_stream++,
                     may_be_skipped && !step->type ? "SKIPPABLE" : "STREAM");
    } else if (step->op >= OP_BLOCK && step->op <= OP_BR_TABLE) {
        flatten_control(copy, position);
    } else if (sets_local(step) && may_be_skipped) {
        set_unless_skipped(copy, position);
    } else if (setter != NO_INDEX && loop->joins[setter - copy->first] != NO_INDEX) {
        lower_to(lowering, "", "i", "MADE(%u", setter);
    } else {
        lower_instruction(lowering, position);
    }
}

static void lower_fast_copy(lowering_t *lowering, size_t position, const counted_loop_t *loop)
{
    counted_t *counted = lowering->counted;
    if (counted) { /* once will do, since this loop cannot be the one that hangs */
        lower_count(lowering, counted[loop->branch].block);
    }
    lowering->counted = NULL;
    lowering->may_vectorise = loop->is_contiguous;
    buffer_add(&lowering->routine.out, (uint8_t[]){OP_LOOP, BLOCK_WITHOUT_RESULT}, 2);
    if (loop->has_branches) {
        lower_to(lowering, "", "", "BEGIN_SKIPPING(%d", 2 * DEEPEST_IN_COUNTED_LOOP);
    }
    for (size_t i = 0; i < loop->stream_count; i++) {
        if (loop->streams[i].carrier != NO_INDEX) {
            lower_stream(lowering, loop, i, "STREAM");
            lower_local(lowering, OP_LOCAL_SET, loop->streams[i].carrier);
        }
    }
    fast_copy_t copy = {lowering, loop, .first = position + 1};
    for (size_t at = copy.first; at < loop->branch; at++) {
        lower_fast_instruction(&copy, at);
    }
    lowering->may_vectorise = false;
    lowering->counted = counted;
    buffer_add_byte(&lowering->routine.out, OP_DROP);
    lower_to(lowering, "", "i", "NEXT_TRIP(");
    buffer_add(&lowering->routine.out, (uint8_t[]){OP_BR_IF, 0, OP_END}, 3);
}

size_t lower_instruction_or_loop(lowering_t *lowering, size_t position)
{
    const plan_t *plan = lowering->plan;
    bool counts_loops = lowering->unit->contents->is_optimised &&
                        !lowering->unit->has_small_frames && !plan->debugging.level &&
                        (!lowering->counted || plan->is_for_search);
    counted_loop_t loop;
    if (!counts_loops || lowering->code.instructions.items[position].op != OP_LOOP ||
        !counted_loop_find(&lowering->accesses, position, &loop) ||
        (loop.has_branches && lowering->counted)) {
        lower_instruction(lowering, position);
        return position + 1;
    }
    lowering->routine.has_streams = true;
    lower_name(lowering);
    lower_check(lowering, &loop, lowering->loop_costs[position]);
    buffer_add(&lowering->routine.out, (uint8_t[]){OP_IF, BLOCK_WITHOUT_RESULT}, 2);
    lower_fast_copy(lowering, position, &loop);
    buffer_add_byte(&lowering->routine.out, OP_ELSE);
    size_t after = loop.branch + 2;
    for (size_t at = position; at < after; at++) {
        lower_instruction(lowering, at);
    }
    buffer_add_byte(&lowering->routine.out, OP_END);
    return after;
}

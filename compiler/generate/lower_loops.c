/* Lowers a counted loop as a check and two copies; see counted_loop.h. */
#include "generate/lowering.h"
#include "machine/abi.h"

static void push_linear(lowering_t *lowering, const linear_t *value)
{
    lower_to_i32(lowering, value->constant);
    for (uint32_t i = 0; i < value->term_count; i++) {
        lower_local(lowering, OP_LOCAL_GET, value->terms[i].local);
        if (value->terms[i].factor != 1) {
            lower_to_i32(lowering, value->terms[i].factor);
            buffer_add_byte(&lowering->out, OP_I32_MUL);
        }
        buffer_add_byte(&lowering->out, OP_I32_ADD);
    }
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
    }
    lower_to(lowering, "", "i", "START_TRIPS(%u", cost);
}

static void lower_stream(lowering_t *lowering, size_t number, const stream_t *stream)
{
    const opcode_t *row = opcode(lowering->code.instructions.items[stream->position].op);
    lower_to(lowering, row->takes, row->gives, "STREAM_%s, %zu, %d%s", row->macro, number,
             stream->stride, row->gives[0] ? ", @" : "");
}

static void lower_fast_copy(lowering_t *lowering, size_t position, const counted_loop_t *loop)
{
    counted_t *counted = lowering->counted;
    if (counted) { /* once will do, since this loop cannot be the one that hangs */
        lower_count(lowering, counted[loop->branch].block);
    }
    lowering->counted = NULL;
    buffer_add(&lowering->out, (uint8_t[]){OP_LOOP, BLOCK_WITHOUT_RESULT}, 2);
    lowering->may_vectorise = loop->is_contiguous;
    for (size_t at = position + 1, next = 0; at < loop->branch; at++) {
        if (next < loop->stream_count && loop->streams[next].position == at) {
            lower_stream(lowering, next, &loop->streams[next]);
            next++;
        } else {
            lower_instruction(lowering, at);
        }
    }
    lowering->may_vectorise = false;
    lowering->counted = counted;
    buffer_add_byte(&lowering->out, OP_DROP);
    lower_to(lowering, "", "i", "NEXT_TRIP(");
    buffer_add(&lowering->out, (uint8_t[]){OP_BR_IF, 0, OP_END}, 3);
}

size_t lower_counted_loop(lowering_t *lowering, size_t position)
{
    counted_loop_t loop;
    if (!counted_loop_find(&lowering->code, position, lowering->is_inside, &loop)) {
        return 0;
    }
    lowering->has_streams = true;
    lower_name(lowering);
    lower_check(lowering, &loop, lowering->loop_costs[position]);
    buffer_add(&lowering->out, (uint8_t[]){OP_IF, BLOCK_WITHOUT_RESULT}, 2);
    lower_fast_copy(lowering, position, &loop);
    buffer_add_byte(&lowering->out, OP_ELSE);
    size_t after = loop.branch + 2;
    for (size_t at = position; at < after; at++) {
        lower_instruction(lowering, at);
    }
    buffer_add_byte(&lowering->out, OP_END);
    return after - position;
}

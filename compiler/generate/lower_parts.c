/* Lowers the parts of a large function; see parts.h. A part gives the number of the way by which it
 * was left. Its branches keep their depths, because it has a block of its own for each of those
 * that were around it:
 *
 *     block  block  block  STATEMENTS  br (its end)  end  way = 1  br (its end)  end  way = 2  end
 */
#include "generate/lowering.h"
#include "generate/parts.h"

enum { RUNS_ON, FIRST_EXIT, RETURNS = FIRST_EXIT + PART_REACH };

typedef struct {
    lowering_t *lowering;
    const part_t *part;
    const char *results;   /* of the function */
    uint32_t result_place; /* where a part that returns leaves them, two words to each */
} part_lowering_t;

static void add(lowering_t *lowering, uint8_t op, uint32_t immediate)
{
    buffer_add_byte(&lowering->routine.out, op);
    add_unsigned_leb(&lowering->routine.out, immediate);
}

static void keep(lowering_t *lowering, char type, uint32_t place)
{
    lower_to(lowering, (char[]){type, 0}, "", "KEEP(%s, %u", value_type(type)->c_name, place);
}

static void take_kept(lowering_t *lowering, char type, uint32_t place)
{
    lower_to(lowering, "", (char[]){type, 0}, "KEPT(%s, %u", value_type(type)->c_name, place);
}

typedef enum { KEEPS, TAKES } direction_t;
enum { ONLY_SET = 1, ONLY_IN_REST = 2 };

static void pass_shared(lowering_t *lowering, const part_t *part, direction_t direction, int only)
{
    for (size_t i = 0; i < part->shared.count; i++) {
        const shared_local_t *shared = &part->shared.items[i];
        char type = (char)lowering->code.locals.data[shared->local];
        if ((only & ONLY_SET && !shared->is_set) || (only & ONLY_IN_REST && !shared->is_in_rest)) {
            continue;
        }
        if (direction == KEEPS) {
            lower_local(lowering, OP_LOCAL_GET, shared->local);
            keep(lowering, type, shared->place);
        } else {
            take_kept(lowering, type, shared->place);
            lower_local(lowering, OP_LOCAL_SET, shared->local);
        }
    }
}

static void lower_return(const part_lowering_t *job, size_t position)
{
    lowering_t *lowering = job->lowering;
    lowering->position = position;
    lower_debug_before(lowering);
    for (uint32_t i = (uint32_t)strlen(job->results); i-- > 0;) {
        keep(lowering, job->results[i], job->result_place + 2 * i);
    }
    lower_to_i32(lowering, RETURNS);
    buffer_add_byte(&lowering->routine.out, OP_RETURN);
}

static void lower_statements(const part_lowering_t *job)
{
    lowering_t *lowering = job->lowering;
    for (uint32_t i = 0; i <= PART_REACH; i++) {
        add(lowering, OP_BLOCK, BLOCK_WITHOUT_RESULT);
    }
    for (size_t at = job->part->first; at < job->part->end;) {
        if (lowering->code.instructions.items[at].op == OP_RETURN) {
            lower_return(job, at++);
        } else {
            at = lower_instruction_or_loop(lowering, at);
        }
    }
    lower_held_stores(lowering);
    for (uint32_t i = 0; i < PART_REACH; i++) {
        add(lowering, OP_BR, PART_REACH - i);
        buffer_add_byte(&lowering->routine.out, OP_END);
        lower_to(lowering, "", "", "SET_WAY(%u", FIRST_EXIT + i);
    }
    buffer_add_byte(&lowering->routine.out, OP_END);
}

static void follow_way(const part_lowering_t *job)
{
    lowering_t *lowering = job->lowering;
    for (uint32_t i = 0; i < PART_REACH; i++) {
        if (job->part->exits >> i & 1) {
            lower_to(lowering, "", "i", "WAY_IS(%u", FIRST_EXIT + i);
            add(lowering, OP_BR_IF, i);
        }
    }
    if (job->part->returns) {
        lower_to(lowering, "", "i", "WAY_IS(%u", RETURNS);
        add(lowering, OP_IF, BLOCK_WITHOUT_RESULT);
        for (uint32_t i = 0; job->results[i]; i++) {
            take_kept(lowering, job->results[i], job->result_place + 2 * i);
        }
        buffer_add(&lowering->routine.out, (uint8_t[]){OP_RETURN, OP_END}, 2);
    }
}

static void lower_part(const part_lowering_t *job)
{
    lowering_t *lowering = job->lowering;
    char *name = alloc_format(PART_PREFIX "%u_f_%u", job->part->first, lowering->function);
    char *heading = alloc_format("static __attribute__((noinline)) u32 %s(PART_CONTEXT", name);
    lower_held_stores(lowering);
    routine_t whole = lowering->routine;
    lower_begin_routine(lowering, 0);
    if (lowering->plan->is_for_search) {
        lower_search_entry(lowering);
    }
    lower_to(lowering, "", "", "BEGIN_PART(%u", RUNS_ON);
    pass_shared(lowering, job->part, TAKES, 0);
    lower_statements(job);
    pass_shared(lowering, job->part, KEEPS, ONLY_SET);
    lower_to(lowering, "", "i", "WAY(");
    buffer_add_byte(&lowering->routine.out, OP_END);
    lower_end_routine(lowering, "i", heading);
    lowering->routine = whole;

    pass_shared(lowering, job->part, KEEPS, ONLY_IN_REST);
    lower_save_fuel(lowering);
    lower_to(lowering, "", "", "CALL_PART(%s", name);
    lower_reload_fuel(lowering);
    pass_shared(lowering, job->part, TAKES, ONLY_SET | ONLY_IN_REST);
    follow_way(job);
    free(heading);
    free(name);
}

void lower_in_parts(lowering_t *lowering)
{
    const plan_t *plan = lowering->plan;
    signature_t signature = program_signature(plan->program, lowering->function);
    bool may_cut = lowering->unit->contents->is_optimised && !plan->debugging.level;
    parts_t parts = may_cut ? parts_find(&lowering->code, signature) : (parts_t){0};
    if (parts.count) {
        lower_to(lowering, "", "", "DECLARE_KEPT(%zu",
                 parts.place_count + 2 * strlen(signature.results) + 1);
    }
    for (size_t at = 0, next = 0; at < lowering->code.instructions.count;) {
        if (next < parts.count && parts.items[next].first == at) {
            lower_part(&(part_lowering_t){lowering, &parts.items[next], signature.results,
                                          parts.place_count});
            at = parts.items[next++].end;
        } else {
            at = lower_instruction_or_loop(lowering, at);
        }
    }
    parts_free(&parts);
}

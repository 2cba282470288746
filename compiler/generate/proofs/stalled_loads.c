/* A guess, which ignores control flow. A wrong one costs a little time and nothing else. */
#include "generate/proofs/flow.h"

enum { RECENT_STORES = 24 };

/* Some unknown value, named by the position that made it, plus a constant. */
typedef struct {
    uint32_t base;
    uint32_t constant;
} place_t;

typedef struct {
    place_t start;
    uint32_t size;
} store_t;

static const uint32_t no_base = NO_INDEX;

static place_t place_of(const instruction_t *step, uint32_t position, const place_t *places,
                        const place_t *locals)
{
    bool has_operand = step->operands[0] != NO_INDEX;
    if (step->op == OP_I32_CONST) {
        return (place_t){no_base, (uint32_t)step->value};
    }
    if (step->op == OP_LOCAL_GET) {
        return locals[step->index];
    }
    if (sets_local(step) && has_operand) {
        return places[step->operands[0]];
    }
    if (step->op == OP_I32_ADD && has_operand && step->operands[1] != NO_INDEX &&
        places[step->operands[1]].base == no_base) {
        place_t left = places[step->operands[0]];
        return (place_t){left.base, left.constant + places[step->operands[1]].constant};
    }
    return (place_t){position, 0};
}

/* Of the latest store that wrote any of it. */
static bool is_narrower(const store_t *stores, size_t count, store_t load)
{
    for (size_t back = 1; back <= count && back <= RECENT_STORES; back++) {
        const store_t *store = &stores[(count - back) % RECENT_STORES];
        if (store->start.base == load.start.base &&
            store->start.constant - load.start.constant < load.size) {
            return store->size == load.size / 2;
        }
    }
    return false;
}

bool *flow_find_stalled_loads(const code_t *code)
{
    uint32_t count = (uint32_t)code->instructions.count;
    bool *is_stalled = alloc_zeroed(count, sizeof *is_stalled);
    place_t *places = alloc_zeroed(count, sizeof *places);
    place_t *locals = alloc_zeroed(code->locals.size, sizeof *locals);
    for (uint32_t i = 0; i < code->locals.size; i++) {
        locals[i].base = count + i;
    }
    store_t stores[RECENT_STORES];
    size_t store_count = 0;
    for (uint32_t at = 0; at < count; at++) {
        const instruction_t *step = &code->instructions.items[at];
        places[at] = place_of(step, at, places, locals);
        if (sets_local(step)) {
            locals[step->index] = places[at];
        } else if (opcode(step->op)->access_size && step->operands[0] != NO_INDEX) {
            store_t access = {places[step->operands[0]], opcode(step->op)->access_size};
            access.start.constant += (uint32_t)step->value;
            is_stalled[at] = step->op == OP_I64_LOAD && is_narrower(stores, store_count, access);
            if (!step->type) {
                stores[store_count++ % RECENT_STORES] = access;
            }
        }
    }
    free(locals);
    free(places);
    return is_stalled;
}

/* A guess, which ignores control flow. A wrong one costs a little time and nothing else. */
#include "generate/proofs/flow.h"

enum { RECENT_STORES = 24 };

/* Of the latest store that wrote any of it. */
static bool is_narrower(const flow_accesses_t *accesses, const uint32_t *stores, size_t count,
                        uint32_t load)
{
    for (size_t back = 1; back <= count && back <= RECENT_STORES; back++) {
        uint32_t store = stores[(count - back) % RECENT_STORES];
        if (accesses->items[store].address.root == accesses->items[load].address.root &&
            first_byte(accesses, store) - first_byte(accesses, load) < sizeof(uint64_t)) {
            return opcode(accesses->code->instructions.items[store].op)->access_size ==
                   sizeof(uint32_t);
        }
    }
    return false;
}

void flow_find_stalled_loads(const flow_accesses_t *accesses)
{
    uint32_t stores[RECENT_STORES];
    size_t store_count = 0;
    for (uint32_t at = 0; at < accesses->code->instructions.count; at++) {
        const instruction_t *step = &accesses->code->instructions.items[at];
        accesses->items[at].is_stalled =
            step->op == OP_I64_LOAD && is_narrower(accesses, stores, store_count, at);
        if (opcode(step->op)->access_size && !step->type) {
            stores[store_count++ % RECENT_STORES] = at;
        }
    }
}

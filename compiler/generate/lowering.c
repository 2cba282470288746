#include "generate/lowering.h"

#include "base/hash.h"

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

void lower_to_vector(lowering_t *lowering, uint64_t low, uint64_t high)
{
    lower_to(lowering, "", "v", "VECTOR_OF(u64, 0x%llxu, 0x%llxu", (unsigned long long)low,
             (unsigned long long)high);
}

uint32_t lowering_site(const lowering_t *lowering)
{
    return lowering->code.instructions.items[lowering->position].site;
}

/* A branch can only run out of fuel, and a search has another way to place that. */
static void note_place(lowering_t *lowering)
{
    uint16_t op = lowering->code.instructions.items[lowering->position].op;
    uint32_t parts[] = {lowering->function, lowering_site(lowering)};
    if (op >= OP_BLOCK && op <= OP_BR_TABLE) {
        return;
    }
    if (lowering->is_panic) {
        lower_to(lowering, "", "", "NOTE_PLACE(callers_place");
    } else {
        lower_to(lowering, "", "", "NOTE_PLACE(%uu", (uint32_t)hash64(parts, sizeof parts, 0));
    }
}

void lower_site(lowering_t *lowering)
{
    if (lowering->position == NO_INDEX) {
        return;
    }
    if (lowering->plan->is_for_search) {
        note_place(lowering);
    } else if (lowering->plan->debugging.level) {
        lower_to(lowering, "", "", "TRACE_SITE(%u", lowering_site(lowering));
    }
}

void lower_name(lowering_t *lowering)
{
    lower_site(lowering);
    if (lowering->plan->has_names && !lowering->is_named) {
        lower_to(lowering, "", "", "NAME_FUNCTION(%u", reference_to(lowering->function));
    }
    lowering->is_named = true;
}

void lower_count(lowering_t *lowering, uint32_t counter)
{
    lower_to(lowering, "", "", "COUNT%s(%u", lowering->plan->is_for_search ? "_ROUGHLY" : "",
             counter);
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

void lower_charge(lowering_t *lowering, uint32_t cost)
{
    if (lowering->plan->is_metered) {
        lower_name(lowering);
        lower_to(lowering, "", "", "CHARGE(%u", cost);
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

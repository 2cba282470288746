#include "generate/lowering.h"

#include "base/hash.h"

void lower_to(lowering_t *lowering, const char *takes, const char *gives, const char *format, ...)
{
    buffer_truncate(&lowering->text, 0);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&lowering->text, format, arguments);
    va_end(arguments);
    buffer_add_byte(&lowering->routine.out, OP_CALL);
    add_unsigned_leb(
        &lowering->routine.out,
        unit_intrinsic(lowering->unit, (signature_t){takes, gives}, buffer_bytes(&lowering->text)));
}

void lower_to_i32(lowering_t *lowering, uint32_t value)
{
    buffer_add_byte(&lowering->routine.out, OP_I32_CONST);
    add_signed_leb(&lowering->routine.out, (int32_t)value);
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
static uint32_t new_local(lowering_t *lowering, uint32_t local)
{
    routine_t *routine = &lowering->routine;
    if (!routine->new_locals[local]) {
        buffer_add_byte(&routine->locals, lowering->code.locals.data[local]);
        routine->new_locals[local] = (uint32_t)routine->locals.size;
    }
    return routine->new_locals[local] - 1;
}

void lower_local(lowering_t *lowering, uint8_t op, uint32_t local)
{
    buffer_add_byte(&lowering->routine.out, op);
    add_unsigned_leb(&lowering->routine.out, new_local(lowering, local));
}

void lower_begin_routine(lowering_t *lowering, size_t parameter_count)
{
    lowering->routine =
        (routine_t){.new_locals = alloc_zeroed(lowering->code.locals.size, sizeof(uint32_t)),
                    .parameter_count = parameter_count};
    for (uint32_t i = 0; i < parameter_count; i++) {
        new_local(lowering, i);
    }
}

void lower_end_routine(lowering_t *lowering, const char *results, const char *heading)
{
    routine_t *routine = &lowering->routine;
    unit_t *unit = lowering->unit;
    buffer_t body = {0};
    add_unsigned_leb(&body, routine->locals.size - routine->parameter_count);
    for (size_t i = routine->parameter_count; i < routine->locals.size; i++) {
        buffer_add_byte(&body, 1);
        buffer_add_byte(&body, lowered_type_code((char)routine->locals.data[i]));
    }
    if (routine->has_streams) {
        buffer_add_byte(&body, OP_CALL);
        add_unsigned_leb(
            &body, unit_intrinsic(unit, (signature_t){"", ""}, bytes_of_text("DECLARE_STREAMS(")));
    }
    buffer_add_bytes(&body, buffer_bytes(&routine->out));
    add_unsigned_leb(&unit->bodies, body.size);
    buffer_add_bytes(&unit->bodies, buffer_bytes(&body));
    buffer_truncate(&routine->locals, routine->parameter_count);
    add_unsigned_leb(&unit->function_types,
                     unit_type(unit, (signature_t){buffer_text(&routine->locals), results}));
    strings_add(&unit->headings, heading);
    buffer_free(&body);
    buffer_free(&routine->out);
    buffer_free(&routine->locals);
    free(routine->new_locals);
}

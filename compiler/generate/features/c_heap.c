#include "generate/features/c_heap.h"

#include <stdio.h>

static const char *test_of(const program_t *program, uint32_t type)
{
    uint32_t top = type_set_top(&program->defined_types, type);
    if (type >= HEAP_NONE && type <= HEAP_NOEXN) {
        return "IS_NOTHING";
    }
    if (type == top) {
        return "IS_ANYTHING";
    }
    return top == HEAP_FUNC   ? "IS_FUNCTION_IN_FAMILY"
           : type == HEAP_I31 ? "IS_I31"
           : type == HEAP_EQ  ? "IS_COMPARABLE"
                              : "IS_IN_FAMILY";
}

c_type_test_t c_type_test(const program_t *program, uint32_t type)
{
    c_type_test_t test;
    type_family_t family = program->families[type];
    if (type >= HEAP_FIRST_DEFINED && family.size == 1 &&
        type_set_top(&program->defined_types, type) == HEAP_ANY) {
        snprintf(test.text, sizeof test.text, "IS_EXACTLY, %u, 0", type);
    } else {
        snprintf(test.text, sizeof test.text, "%s, %uu, %uu", test_of(program, type), family.rank,
                 family.size);
    }
    return test;
}

static void add_holder(buffer_t *c, uint32_t where, type_t type)
{
    buffer_format(c, "{%u, %u, %d, %d}", where, type.heap, type.is_nullable, type.letter == 'r');
}

/* Returns how many. */
static uint32_t add_fields(buffer_t *holders, const type_set_t *set, const defined_type_t *type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type_set_part(set, type, i).heap) {
            add_holder(holders, type_set_offset(set, type, i), type_set_part(set, type, i));
            buffer_add_text(holders, ",\n");
            count++;
        }
    }
    return count;
}

static void add_types(buffer_t *c, const program_t *program)
{
    const type_set_t *set = &program->defined_types;
    buffer_t holders = {0};
    uint32_t holder_count = 0;
    buffer_add_text(c, "static const heap_type_t guest_heap_types[] = {\n");
    for (uint32_t number = 0; number < type_set_end(set); number++) {
        buffer_format(c, "  {%u, %u", program->families[number].rank,
                      program->families[number].size);
        const defined_type_t *type = number >= HEAP_FIRST_DEFINED ? type_set_at(set, number) : NULL;
        if (type && type->kind != HEAP_FUNC) {
            uint32_t count = add_fields(&holders, set, type);
            buffer_format(c, ", %u, %u, %u, %u", type->size,
                          type->kind == HEAP_ARRAY ? type_size(type_set_part(set, type, 0)) : 0,
                          holder_count, count);
            holder_count += count;
        }
        buffer_add_text(c, "},\n");
    }
    buffer_format(c, "};\nstatic const heap_holder_t guest_heap_holders[] = {\n%s};\n",
                  buffer_text(&holders));
    buffer_free(&holders);
}

/* Returns how many of the slots hold references. */
static uint32_t add_roots(buffer_t *c, const program_t *program)
{
    uint32_t count = 0;
    buffer_add_text(c, "static const heap_holder_t guest_heap_slots[] = {\n");
    for (size_t i = 0; i < program->globals.count; i++) {
        const program_global_t *global = &program->globals.items[i];
        if (global->slot != NO_INDEX && is_reference(global->type)) {
            add_holder(c, global->slot, global->full_type);
            buffer_add_text(c, ",\n");
            count++;
        }
    }
    buffer_add_text(c, "};\nstatic const heap_table_t guest_heap_tables[] = {\n");
    for (uint32_t i = 0; i < program->tables.count; i++) {
        buffer_add_text(c, "{");
        add_holder(c, i, program->tables.items[i].full_type);
        buffer_format(c, ", %uu},\n", program->tables.items[i].initial);
    }
    buffer_add_text(c, "};\n");
    return count;
}

void c_add_heap_spec(const plan_t *plan, buffer_t *c, buffer_t *data)
{
    const program_t *program = plan->program;
    add_types(c, program);
    uint32_t slot_count = add_roots(c, program);
    buffer_format(c, "static const u32 guest_function_types[%zu] = {\n",
                  program->functions.count + 1);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        if (plan->functions[i].is_referenced) {
            buffer_format(c, "  [%u] = %u,\n", reference_to(i),
                          heap_type_of(program->functions.items[i].type));
        }
    }
    buffer_format(c,
                  "};\nstatic const heap_spec_t guest_heap = {\n"
                  "  guest_heap_types, guest_heap_holders, guest_heap_slots, guest_heap_tables, "
                  "guest_function_types,\n"
                  "  data + %zu, %zu, %u, %u\n};\n",
                  data->size, program->objects.size, type_set_end(&program->defined_types),
                  slot_count);
    buffer_add_bytes(data, buffer_bytes(&program->objects));
}

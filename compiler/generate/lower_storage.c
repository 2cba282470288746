/* Lowers what touches memories, globals, tables and segments. */
#include "generate/lowering.h"

static uint32_t memory_of(const lowering_t *lowering)
{
    const instruction_t *step = &lowering->code.instructions.items[lowering->position];
    return lowering->linked->numbers[ITEM_MEMORY][step->memories[0]];
}

void lower_held_stores(lowering_t *lowering)
{
    size_t count = lowering->held_stores.count;
    if (!count) {
        return;
    }
    buffer_t values = {0};
    for (size_t i = 0; i < MOST_HELD_STORES; i++) {
        buffer_format(&values, "%sheld_%zu", i ? ", " : "",
                      lowering->held_positions[i < count ? i : count - 1]);
    }
    lower_to(lowering, "", "", "CANONICAL_TOGETHER%s(%s",
             lowering->may_vectorise ? "_BY_SELECT" : "", buffer_text(&values));
    for (size_t i = 0; i < count; i++) {
        lower_to(lowering, "", "", "%s", lowering->held_stores.items[i]);
    }
    strings_free(&lowering->held_stores);
    buffer_free(&values);
}

void lower_access_to(lowering_t *lowering, size_t position, const char *takes, const char *text)
{
    const access_t *access = &lowering->accesses.items[position];
    if (access->held == HELD_NOT) {
        lower_to(lowering, takes, opcode(lowering->code.instructions.items[position].op)->gives,
                 "%s", text);
        return;
    }
    lower_to(lowering, takes, "", "HOLD_STORE(%zu", position);
    lowering->held_positions[lowering->held_stores.count] = position;
    strings_add_format(&lowering->held_stores, "%s, address_%zu, held_%zu", text, position,
                       position);
    if (access->held == HELD_LAST) {
        lower_held_stores(lowering);
    }
}

static void lower_access(lowering_t *lowering, const instruction_t *step)
{
    const opcode_t *row = opcode(step->op);
    const access_t *access = &lowering->accesses.items[lowering->position];
    bool is_safe = access->is_inside || access->is_covered;
    if (!is_safe) {
        lower_name(lowering);
    }
    buffer_t text = {0};
    buffer_format(&text, "%s, %u, %lluu", access->is_stalled ? "LOAD_IN_HALVES(u64" : row->macro,
                  memory_of(lowering), (unsigned long long)step->value + access->shift);
    if (row->lane_count) {
        buffer_format(&text, ", %u", step->lane);
    }
    if (row->gives[0]) {
        bool is_float = row->gives[0] == 'f' || row->gives[0] == 'F' || row->access_size == 16;
        buffer_format(&text, ", %s, @", is_safe ? "NONE" : is_float ? "FLOAT" : "INTEGER");
    }
    lower_access_to(lowering, lowering->position, row->takes, buffer_text(&text));
    buffer_free(&text);
}

static void lower_constant(lowering_t *lowering, const program_global_t *global)
{
    buffer_t *out = &lowering->routine.out;
    if (global->type == 'v') {
        lower_to_vector(lowering, global->bits[0], global->bits[1]);
    } else if (global->type == 'f' || global->type == 'F') {
        buffer_add_byte(out, global->type == 'f' ? OP_F32_CONST : OP_F64_CONST);
        buffer_add(out, global->bits, global->type == 'f' ? sizeof(float) : sizeof(double));
    } else if (global->type == 'I') {
        buffer_add_byte(out, OP_I64_CONST);
        add_signed_leb(out, (int64_t)global->bits[0]);
    } else {
        lower_to_i32(lowering, (uint32_t)global->bits[0]);
    }
}

static void lower_global(lowering_t *lowering, const instruction_t *step)
{
    uint32_t number = lowering->linked->numbers[ITEM_GLOBAL][step->index];
    const program_global_t *global = &lowering->plan->program->globals.items[number];
    const char type[] = {global->type, 0};
    const char *c_type = value_type(global->type)->c_name;
    if (global->slot == NO_INDEX) {
        lower_constant(lowering, global);
    } else if (step->op == OP_GLOBAL_GET) {
        lower_to(lowering, "", type, "GLOBAL(%s, %u", c_type, global->slot);
    } else {
        lower_to(lowering, type, "", "SET_GLOBAL(%s, %u", c_type, global->slot);
    }
}

/* Those that the machine carries out, and charges for. */
static void lower_to_machine(lowering_t *lowering, const instruction_t *step)
{
    const program_module_t *linked = lowering->linked;
    const uint32_t *tables = linked->numbers[ITEM_TABLE];
    lower_name(lowering);
    lower_save_fuel(lowering);
    switch (step->op) {
    case OP_MEMORY_GROW:
        lower_to(lowering, "i", "i", "guest_memory_grow(%u", memory_of(lowering));
        break;
    case OP_MEMORY_INIT:
        lower_to(lowering, "iii", "", "guest_memory_init(%u, %u", memory_of(lowering),
                 linked->first_data_segment + step->index);
        break;
    case OP_TABLE_INIT:
        lower_to(lowering, "iii", "", "guest_table_init(%u, %u", tables[step->value],
                 linked->first_element_segment + step->index);
        break;
    case OP_TABLE_COPY:
        lower_to(lowering, "iii", "", "guest_table_copy(%u, %u", tables[step->index],
                 tables[step->value]);
        break;
    case OP_TABLE_GROW:
        lower_to(lowering, "ii", "i", "guest_table_grow(%u", tables[step->index]);
        break;
    default:
        lower_to(lowering, "iii", "", "guest_table_fill(%u", tables[step->index]);
    }
    lower_reload_fuel(lowering);
}

/* The proofs have passed over it, so it can now be given its own opcode back. */
static void lower_other_memory(lowering_t *lowering)
{
    instruction_t *step = &lowering->code.instructions.items[lowering->position];
    lower_to(lowering, "", "", "TRACE_OTHER_MEMORY(%u", memory_of(lowering) + 1);
    step->op = step->memory_op;
    if (step->op == OP_MEMORY_COPY) {
        lower_name(lowering);
        lower_to(lowering, "iii", "", "MEMORY_TRANSFER(%u, %u", memory_of(lowering),
                 lowering->linked->numbers[ITEM_MEMORY][step->memories[1]]);
    } else {
        lower_storage(lowering, step);
    }
    step->op = OP_OTHER_MEMORY;
    lower_to(lowering, "", "", "TRACE_OTHER_MEMORY(0");
}

bool lower_storage(lowering_t *lowering, const instruction_t *step)
{
    const program_module_t *linked = lowering->linked;
    switch (step->op) {
    case OP_GLOBAL_GET:
    case OP_GLOBAL_SET:
        lower_global(lowering, step);
        break;
    case OP_OTHER_MEMORY:
        lower_other_memory(lowering);
        break;
    case OP_MEMORY_SIZE:
        lower_to(lowering, "", "i", "MEMORY_SIZE(%u", memory_of(lowering));
        break;
    case OP_MEMORY_COPY:
    case OP_MEMORY_FILL:
        lower_name(lowering);
        lower_to(lowering, "iii", "", "MEMORY_%s(%u", step->op == OP_MEMORY_COPY ? "COPY" : "FILL",
                 memory_of(lowering));
        break;
    case OP_TABLE_SIZE:
        lower_to(lowering, "", "i", "TABLE_SIZE(%u", linked->numbers[ITEM_TABLE][step->index]);
        break;
    case OP_TABLE_GET:
        lower_name(lowering);
        lower_to(lowering, "i", "i", "TABLE_GET(%u", linked->numbers[ITEM_TABLE][step->index]);
        break;
    case OP_TABLE_SET:
        lower_name(lowering);
        lower_to(lowering, "ii", "", "TABLE_SET(%u", linked->numbers[ITEM_TABLE][step->index]);
        break;
    case OP_DATA_DROP:
    case OP_ELEM_DROP:
        lower_to(lowering, "", "", "guest_segment_drop(%u",
                 step->index + (step->op == OP_DATA_DROP ? linked->first_data_segment
                                                         : linked->first_element_segment));
        break;
    case OP_MEMORY_GROW:
    case OP_MEMORY_INIT:
    case OP_TABLE_INIT:
    case OP_TABLE_COPY:
    case OP_TABLE_GROW:
    case OP_TABLE_FILL:
        lower_to_machine(lowering, step);
        break;
    default:
        if (!opcode(step->op)->access_size) {
            return false;
        }
        lower_access(lowering, step);
    }
    return true;
}

#include "machine/guest.h"

#include <stdio.h>

#include "base/alloc.h"
#include "machine/pages.h"

bool guest_check_processor(problem_t *problem)
{
    bool is_able = true;
#ifdef __x86_64__
    is_able = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
#endif
    return is_able || FAIL(problem, STATUS_SYSTEM,
                           "this CPU lacks SSE4.2 or POPCNT, which the game needs; in a virtual "
                           "machine, choose the host's CPU model or x86-64-v2");
}

guest_t *guest_new(const guest_code_t *code, const guest_config_t *config)
{
    guest_catch_faults();
    guest_t *guest = alloc_zeroed(1, sizeof *guest);
    guest->code = code;
    guest->config = *config;
    guest->dropped = alloc_zeroed(code->segment_count, sizeof *guest->dropped);
    size_t header_size = sizeof(guest_core_t) + code->slot_count * sizeof(uint64_t);
    guest->reservation = reservation_take(guest, header_size, code->memory_count);
    guest->core = (guest_core_t *)guest->reservation->base - 1;
    *guest->core = (guest_core_t){
        .memories = alloc_zeroed(code->memory_count + 1, sizeof(guest_memory_t)),
        .tables = alloc_zeroed(code->table_count, sizeof(guest_table_t)),
        .tail_arguments = alloc_zeroed(code->tail_slot_count, sizeof(uint64_t)),
        .hosts = config->hosts,
        .fuel = INT64_MAX,
    };
    for (uint32_t i = 0; i <= code->memory_count; i++) {
        guest->core->memories[i].data = reservation_memory(guest->reservation, i);
    }
    if (config->tracks_writes) {
        pages_start_watching(guest);
    }
    for (uint32_t i = 0; i < code->memory_count; i++) {
        guest_resize_memory(guest, i, code->memories[i].initial);
    }
    for (uint32_t i = 0; i < code->table_count; i++) {
        guest_resize_table(guest, i, code->tables[i].limits.initial);
    }
    for (uint32_t i = 0; i < code->slot_count; i++) {
        *guest_slot(guest, i) = code->slots[i].initial;
    }
    if (code->heap) {
        guest_heap_create(guest);
    }
    return guest;
}

void guest_free(guest_t *guest)
{
    if (!guest) {
        return;
    }
    pages_forget(guest);
    guest_heap_destroy(guest);
    for (uint32_t i = 0; i < guest->code->table_count; i++) {
        free(guest->core->tables[i].items);
    }
    free(guest->core->tables);
    free(guest->core->memories);
    free(guest->core->tail_arguments);
    reservation_give_back(guest->reservation);
    buffer_free(&guest->scratch);
    free(guest->dropped);
    free(guest);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a guest_entry_t */
static void apply_segments(uint8_t *base, uint64_t *module)
{
    (void)base;
    guest_t *guest = guest_running();
    int64_t fuel = guest->core->fuel; /* the guest has not run, so it pays nothing */
    guest->core->fuel = INT64_MAX;
    for (uint32_t i = 0; i < guest->code->segment_count; i++) {
        const guest_segment_t *segment = &guest->code->segments[i];
        if (segment->module != *module || !segment->is_active) {
            continue;
        }
        if (segment->holds_references) {
            guest_table_init(segment->target, i, segment->offset, 0, segment->count);
        } else {
            guest_memory_init(segment->target, i, segment->offset, 0, segment->count);
        }
        guest_segment_drop(i);
    }
    guest->core->fuel = fuel;
}

bool guest_instantiate_module(guest_t *guest, uint32_t module)
{
    guest_entry_t *start = guest->code->modules[module].start;
    return guest_guard(guest, apply_segments, &(uint64_t){module}) &&
           (!start || guest_guard(guest, start, NULL));
}

bool guest_instantiate(guest_t *guest)
{
    for (uint32_t i = 0; i < guest->code->module_count; i++) {
        if (!guest_instantiate_module(guest, i)) {
            return false;
        }
    }
    return true;
}

const guest_export_t *guest_find(const guest_t *guest, const char *name, guest_export_kind_t kind)
{
    for (uint32_t i = guest->code->export_count; i-- > 0;) {
        const guest_export_t *export = &guest->code->exports[i];
        if (export->kind == kind && !strcmp(export->name, name)) {
            return export;
        }
    }
    return NULL;
}

void guest_outlive_start(guest_t *guest)
{
    guest->outlives_start = true;
}

bool guest_call(guest_t *guest, const guest_export_t *function, uint64_t *values)
{
    if (function && guest->trap.kind == TRAP_NONE && !guest_guard(guest, function->entry, values) &&
        guest->trap.kind == TRAP_EXIT && guest->outlives_start &&
        !strcmp(function->name, "_start")) {
        guest_revive(guest);
    }
    return guest->trap.kind == TRAP_NONE;
}

static const guest_export_t *find_function(const guest_t *guest, uint32_t module, const char *name)
{
    for (uint32_t i = 0; i < guest->code->export_count; i++) {
        const guest_export_t *export = &guest->code->exports[i];
        if (export->kind == GUEST_FUNCTION && export->module == module &&
            !strcmp(export->name, name)) {
            return export;
        }
    }
    return NULL;
}

bool guest_call_each(guest_t *guest, const char *name)
{
    bool is_alive = true;
    for (uint32_t i = 0; is_alive && i < guest->code->module_count; i++) {
        is_alive = guest_call(guest, find_function(guest, i, name), NULL);
    }
    return is_alive;
}

bool guest_initialise(guest_t *guest)
{
    bool is_alive = true;
    for (uint32_t i = 0; is_alive && i < guest->code->module_count; i++) {
        const guest_export_t *function = find_function(guest, i, "_initialize");
        is_alive = guest_call(guest, function ? function : find_function(guest, i, "_start"), NULL);
    }
    return is_alive;
}

uint64_t guest_read_global(guest_t *guest, const guest_export_t *global)
{
    uint64_t values[2] = {0};
    global->entry(guest->reservation->base, values);
    return values[0];
}

uint64_t guest_read_slot(const guest_t *guest, uint32_t slot)
{
    return *guest_slot(guest, slot);
}

const trap_t *guest_last_trap(const guest_t *guest)
{
    return &guest->trap;
}

uint32_t guest_trap_place(const guest_t *guest)
{
    return guest->core->place;
}

void guest_kill(guest_t *guest, trap_kind_t kind, const char *detail)
{
    guest->trap = (trap_t){.kind = kind};
    snprintf(guest->trap.detail, sizeof guest->trap.detail, "%s", detail ? detail : "");
}

void guest_revive(guest_t *guest)
{
    guest->trap = (trap_t){.kind = TRAP_NONE};
}

void guest_set_fuel(guest_t *guest, int64_t fuel)
{
    guest->core->fuel = fuel;
}

int64_t guest_fuel(const guest_t *guest)
{
    return guest->core->fuel;
}

uint32_t guest_memory_count(const guest_t *guest)
{
    return guest->code->memory_count;
}

guest_memory_t *guest_memory(guest_t *guest, uint32_t index)
{
    uint32_t empty = guest->code->memory_count;
    return &guest->core->memories[index < empty ? index : empty];
}

guest_memory_t *guest_module_memory(guest_t *guest, uint32_t module)
{
    return guest_memory(guest, guest->code->modules[module].memory);
}

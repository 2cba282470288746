/* Memories and tables: their sizes, and the instructions too large to be generated in place. */
#include "base/alloc.h"
#include "machine/pages.h"

#define GROWTH_FAILED UINT32_MAX

bool guest_memory_may_have(const guest_t *guest, uint32_t memory, uint64_t pages)
{
    uint64_t total = pages;
    for (uint32_t i = 0; i < guest->code->memory_count; i++) {
        total += i == memory ? 0 : guest_page_count(guest, i);
    }
    guest_limits_t limits = guest->code->memories[memory];
    return pages >= limits.initial && pages <= limits.most &&
           total <= guest->config.memory_limit / GUEST_PAGE_SIZE;
}

bool guest_table_may_have(const guest_t *guest, uint32_t table, uint64_t size)
{
    uint64_t total = size;
    for (uint32_t i = 0; i < guest->code->table_count; i++) {
        total += i == table ? 0 : guest->core->tables[i].size;
    }
    guest_limits_t limits = guest->code->tables[table].limits;
    return size >= limits.initial && size <= limits.most && total <= GUEST_TABLE_LIMIT;
}

void guest_resize_memory(guest_t *guest, uint32_t memory, uint32_t pages)
{
    uint32_t old_count = guest_page_count(guest, memory);
    uint64_t size = (uint64_t)pages * GUEST_PAGE_SIZE;
    reservation_resize(guest->reservation, memory, size);
    guest->core->memories[memory].size = size;
    if (pages != old_count) {
        pages_resized(guest, memory, old_count);
    }
}

void guest_resize_table(guest_t *guest, uint32_t table, uint32_t size)
{
    guest_table_t *resized = &guest->core->tables[table];
    resized->items = alloc_resize(resized->items, size, sizeof *resized->items);
    for (uint32_t i = resized->size; i < size; i++) {
        resized->items[i] = 0;
    }
    resized->size = size;
}

uint32_t guest_memory_grow(uint32_t memory, uint32_t pages)
{
    guest_t *guest = guest_running();
    uint32_t old_count = guest_page_count(guest, memory);
    if (!guest_memory_may_have(guest, memory, (uint64_t)old_count + pages)) {
        return GROWTH_FAILED;
    }
    guest_charge((uint64_t)pages * GUEST_PAGE_SIZE / GUEST_BYTES_PER_FUEL);
    guest_enter_host();
    guest_resize_memory(guest, memory, old_count + pages);
    guest_leave_host(guest);
    return old_count;
}

static void require_inside(uint64_t start, uint64_t count, uint64_t size, trap_kind_t kind)
{
    if (start + count > size) {
        guest_trap(kind);
    }
}

static uint32_t segment_length(const guest_t *guest, uint32_t segment)
{
    return guest->dropped[segment] ? 0 : guest->code->segments[segment].count;
}

void guest_memory_init(uint32_t memory, uint32_t segment, uint32_t to, uint32_t from, uint32_t size)
{
    guest_t *guest = guest_running();
    const guest_memory_t *target = &guest->core->memories[memory];
    require_inside(to, size, target->size, TRAP_MEMORY_BOUNDS);
    require_inside(from, size, segment_length(guest, segment), TRAP_MEMORY_BOUNDS);
    guest_charge(size / GUEST_BYTES_PER_FUEL);
    if (size) {
        const uint8_t *bytes = guest->code->segments[segment].items;
        memcpy(target->data + to, bytes + from, size);
    }
}

void guest_segment_drop(uint32_t segment)
{
    guest_running()->dropped[segment] = true;
}

static uint32_t *table_range(uint32_t table, uint32_t start, uint32_t count)
{
    const guest_table_t *whole = &guest_running()->core->tables[table];
    require_inside(start, count, whole->size, TRAP_TABLE_BOUNDS);
    return whole->items + start;
}

uint32_t guest_table_grow(uint32_t table, uint32_t value, uint32_t count)
{
    guest_t *guest = guest_running();
    uint32_t old_size = guest->core->tables[table].size;
    if (!guest_table_may_have(guest, table, (uint64_t)old_size + count)) {
        return GROWTH_FAILED;
    }
    guest_enter_host();
    guest_resize_table(guest, table, old_size + count);
    guest_leave_host(guest);
    guest_table_fill(table, old_size, value, count);
    return old_size;
}

void guest_table_fill(uint32_t table, uint32_t to, uint32_t value, uint32_t count)
{
    uint32_t *items = table_range(table, to, count);
    guest_charge(count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = value;
    }
}

void guest_table_copy(uint32_t table, uint32_t source, uint32_t to, uint32_t from, uint32_t count)
{
    uint32_t *items = table_range(table, to, count);
    const uint32_t *copied = table_range(source, from, count);
    guest_charge(count);
    memmove(items, copied, count * sizeof *items);
}

void guest_table_init(uint32_t table, uint32_t segment, uint32_t to, uint32_t from, uint32_t count)
{
    guest_t *guest = guest_running();
    uint32_t *items = table_range(table, to, count);
    require_inside(from, count, segment_length(guest, segment), TRAP_TABLE_BOUNDS);
    guest_charge(count);
    if (count) {
        const uint8_t *references = guest->code->segments[segment].items; /* at any alignment */
        memcpy(items, references + from * sizeof *items, count * sizeof *items);
    }
}

#include "machine/reservation.h"

#include <stdatomic.h>
#include <string.h>

#include "base/alloc.h"
#include "base/os_memory.h"
#include "base/pool.h"

enum {
    /* Up to here, clearing a memory is quicker than having the system replace its pages. */
    LARGEST_CLEARED = 2 << 20,
    /* A memory with its guard is larger than a region, so no two start in the same one. */
    REGION_BITS = 33,
    /* Systems give out no address of more than 48 bits unless they are asked to. */
    REGION_COUNT = 1 << (48 - REGION_BITS),
};

static pool_t pool;
static struct {
    _Atomic uintptr_t start; /* of the memory, or 0 */
    _Atomic(guest_t *) owner;
} regions[REGION_COUNT];

static void set_owner(const reservation_t *reservation, guest_t *owner)
{
    for (uint32_t i = 0; i < reservation->memory_count; i++) {
        uintptr_t start = (uintptr_t)reservation_memory(reservation, i);
        regions[(start >> REGION_BITS) % REGION_COUNT].start = owner ? start : 0;
        regions[(start >> REGION_BITS) % REGION_COUNT].owner = owner;
    }
}

static size_t total_size(const reservation_t *reservation)
{
    return reservation->header_size + reservation->memory_count * GUEST_MEMORY_STRIDE;
}

static void release(reservation_t *reservation)
{
    os_release(reservation->base - reservation->header_size, total_size(reservation));
    free(reservation);
}

static reservation_t *take_pooled(size_t header_size, uint32_t memory_count)
{
    for (size_t i = 0; i < POOL_SIZE; i++) {
        reservation_t *found = pool_take_at(&pool, i);
        if (found && found->header_size == header_size && found->memory_count == memory_count) {
            return found;
        }
        if (found) {
            reservation_give_back(found);
        }
    }
    return NULL;
}

reservation_t *reservation_take(guest_t *owner, size_t header_size, uint32_t memory_count)
{
    header_size = (header_size + GUEST_PAGE_SIZE - 1) / GUEST_PAGE_SIZE * GUEST_PAGE_SIZE;
    reservation_t *reservation = take_pooled(header_size, memory_count);
    if (reservation) {
        for (uint32_t i = 0; i < memory_count; i++) {
            memset(reservation_memory(reservation, i), 0, reservation->open_sizes[i]);
        }
        set_owner(reservation, owner);
        return reservation;
    }
    reservation = alloc_zeroed(1, sizeof *reservation + memory_count * sizeof(uint64_t));
    reservation->header_size = header_size;
    reservation->stride = GUEST_MEMORY_STRIDE;
    reservation->memory_count = memory_count;
    uint8_t *start = os_reserve(total_size(reservation));
    if (!os_protect(start, header_size, OS_READ_WRITE)) {
        alloc_failed("memory for a guest");
    }
    reservation->base = start + header_size;
    set_owner(reservation, owner);
    return reservation;
}

void reservation_give_back(reservation_t *reservation)
{
    for (uint32_t i = 0; i < reservation->memory_count; i++) {
        if (reservation->open_sizes[i] > LARGEST_CLEARED) {
            reservation_resize(reservation, i, 0);
        }
    }
    set_owner(reservation, NULL);
    if (!pool_put(&pool, reservation)) {
        release(reservation);
    }
}

void reservation_empty_pool(void)
{
    for (reservation_t *found; (found = pool_take(&pool));) {
        release(found);
    }
}

void reservation_resize(reservation_t *reservation, uint32_t memory, uint64_t size)
{
    uint8_t *data = reservation_memory(reservation, memory);
    uint64_t old_size = reservation->open_sizes[memory];
    if (size < old_size) {
        os_discard(data + size, old_size - size);
    } else if (!os_protect(data + old_size, size - old_size, OS_READ_WRITE)) {
        alloc_failed("memory for a guest");
    }
    reservation->open_sizes[memory] = size;
}

guest_t *reservation_owner(const void *address)
{
    uintptr_t last = (uintptr_t)address >> REGION_BITS;
    for (uintptr_t back = 0; back <= (GUEST_MEMORY_STRIDE >> REGION_BITS) + 1; back++) {
        uintptr_t start = regions[(last - back) % REGION_COUNT].start;
        if (start && (uintptr_t)address - start < GUEST_MEMORY_STRIDE) {
            return regions[(last - back) % REGION_COUNT].owner;
        }
    }
    return NULL;
}

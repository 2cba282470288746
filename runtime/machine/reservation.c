#include "machine/reservation.h"

#include <stdatomic.h>
#include <string.h>

#include "base/alloc.h"
#include "base/os_memory.h"

enum {
    POOL_SIZE = 64,
    /* Up to here, clearing a memory is quicker than having the system replace its pages. */
    LARGEST_CLEARED = 2 << 20,
};

static _Atomic(reservation_t *) pool[POOL_SIZE];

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
        reservation_t *found = pool[i] ? atomic_exchange(&pool[i], NULL) : NULL;
        if (found && found->header_size == header_size && found->memory_count == memory_count) {
            return found;
        }
        if (found) {
            reservation_give_back(found);
        }
    }
    return NULL;
}

reservation_t *reservation_take(size_t header_size, uint32_t memory_count)
{
    header_size = (header_size + GUEST_PAGE_SIZE - 1) / GUEST_PAGE_SIZE * GUEST_PAGE_SIZE;
    reservation_t *reservation = take_pooled(header_size, memory_count);
    if (reservation) {
        for (uint32_t i = 0; i < memory_count; i++) {
            memset(reservation_memory(reservation, i), 0, reservation->open_sizes[i]);
        }
        return reservation;
    }
    reservation = alloc_zeroed(1, sizeof *reservation + memory_count * sizeof(uint64_t));
    reservation->header_size = header_size;
    reservation->memory_count = memory_count;
    uint8_t *start = os_reserve(total_size(reservation));
    if (!os_protect(start, header_size, OS_READ_WRITE)) {
        alloc_failed("memory for a guest");
    }
    reservation->base = start + header_size;
    return reservation;
}

void reservation_give_back(reservation_t *reservation)
{
    for (uint32_t i = 0; i < reservation->memory_count; i++) {
        if (reservation->open_sizes[i] > LARGEST_CLEARED) {
            reservation_resize(reservation, i, 0);
        }
    }
    for (size_t i = 0; i < POOL_SIZE; i++) {
        reservation_t *nothing = NULL;
        if (!pool[i] && atomic_compare_exchange_strong(&pool[i], &nothing, reservation)) {
            return;
        }
    }
    release(reservation);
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

bool reservation_holds(const reservation_t *reservation, const void *address)
{
    return (uintptr_t)address - (uintptr_t)reservation->base <
           reservation->memory_count * GUEST_MEMORY_STRIDE;
}

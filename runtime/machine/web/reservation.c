/* In a web page, a reservation is one block with room for each memory to grow. A browser commits
 * only the part that is used. */
#include "base/alloc.h"
#include "machine/instance.h"

enum { MOST_ROOM_PAGES = (1 << 30) / GUEST_PAGE_SIZE, ALIGNMENT = 16 };

/* Blocks are never freed: smaller ones would take a bite of each, and the next would not fit. */
static ARRAY_OF(reservation_t *) unused;

static reservation_t *take_unused(size_t header_size, uint32_t memory_count, size_t least_stride)
{
    for (size_t i = 0; i < unused.count; i++) {
        reservation_t *found = unused.items[i];
        if (found->header_size == header_size && found->memory_count == memory_count &&
            found->stride >= least_stride) {
            unused.items[i] = unused.items[--unused.count];
            return found;
        }
    }
    return NULL;
}

static size_t wanted_stride(const guest_t *guest)
{
    uint64_t pages = 0;
    for (uint32_t i = 0; i < guest->code->memory_count; i++) {
        uint32_t most = guest->code->memories[i].most;
        pages = most > pages ? most : pages;
    }
    uint64_t allowed = guest->config.memory_limit / GUEST_PAGE_SIZE;
    pages = pages < allowed ? pages : allowed;
    return (size_t)(pages < MOST_ROOM_PAGES ? pages : MOST_ROOM_PAGES) * GUEST_PAGE_SIZE;
}

static reservation_t *allocate(size_t header_size, uint32_t memory_count, size_t stride)
{
    uint64_t size = header_size + (uint64_t)memory_count * stride;
    uint8_t *start = size < INT32_MAX ? malloc((size_t)size) : NULL;
    if (!start) {
        return NULL;
    }
    reservation_t *made = alloc_zeroed(1, sizeof *made + memory_count * sizeof(uint64_t));
    *made = (reservation_t){start + header_size, header_size, stride, memory_count};
    return made;
}

/* Where the browser has less room than the guest may use, the guest may never need it all. */
reservation_t *reservation_take(guest_t *owner, size_t header_size, uint32_t memory_count)
{
    header_size = (header_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    for (size_t stride = wanted_stride(owner);; stride = stride / 2 / ALIGNMENT * ALIGNMENT) {
        reservation_t *found = take_unused(header_size, memory_count, stride);
        found = found ? found : allocate(header_size, memory_count, stride);
        if (found) {
            return found;
        }
        if (stride < GUEST_PAGE_SIZE) {
            alloc_failed("memory for a guest");
        }
    }
}

void reservation_give_back(reservation_t *reservation)
{
    memset(reservation->open_sizes, 0, reservation->memory_count * sizeof(uint64_t));
    ARRAY_PUSH(&unused, reservation);
}

void reservation_resize(reservation_t *reservation, uint32_t memory, uint64_t size)
{
    uint64_t old_size = reservation->open_sizes[memory];
    if (size > reservation->stride) {
        alloc_failed("memory for a guest");
    }
    if (size > old_size) {
        memset(reservation_memory(reservation, memory) + old_size, 0, (size_t)(size - old_size));
    }
    reservation->open_sizes[memory] = size;
}

guest_t *reservation_owner(const void *address)
{
    (void)address;
    return NULL;
}

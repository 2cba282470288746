/* The address space of one guest: a header, then each memory with its guard. A fresh one costs
 * several system calls and page faults, so they are pooled. */
#pragma once

#include "machine/abi.h"

typedef struct {
    uint8_t *base;
    size_t header_size;
    size_t stride; /* from one memory to the next */
    uint32_t memory_count;
    uint64_t open_sizes[]; /* how much of each memory can be accessed */
} reservation_t;

/* The open part of each memory is zero and writable; the header holds anything. */
reservation_t *reservation_take(guest_t *owner, size_t header_size, uint32_t memory_count);
/* Every open page must be writable. */
void reservation_give_back(reservation_t *reservation);
void reservation_empty_pool(void);

static inline uint8_t *reservation_memory(const reservation_t *reservation, uint32_t memory)
{
    return reservation->base + memory * reservation->stride;
}

/* What is added is zero and writable. */
void reservation_resize(reservation_t *reservation, uint32_t memory, uint64_t size);
/* The guest whose memory or guard is there, or NULL. Safe in a fault handler on any thread. */
guest_t *reservation_owner(const void *address);

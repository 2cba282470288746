/* The inside of a guest, shared by the files of the machine and by nothing else. */
#pragma once

#include "machine/guest.h"
#include "machine/heap/heap.h"
#include "machine/reservation.h"

/* Committed only as it is used. ASan cannot unwind a stack that is larger than 64 MiB. */
#ifdef __SANITIZE_ADDRESS__
#define GUEST_STACK_SIZE ((size_t)60 << 20)
#else
#define GUEST_STACK_SIZE ((size_t)GUEST_DEPTH_LIMIT * GUEST_STACK_PER_WEIGHT)
#endif

struct page_record;

struct guest {
    const guest_code_t *code;
    guest_config_t config;
    reservation_t *reservation;
    guest_core_t *core;
    bool *dropped;                /* by segment */
    struct page_record **records; /* by memory and page; NULL until they are needed */
    bool outlives_start;
    buffer_t scratch;
    trap_t trap;
    heap_t heap;
};

static inline uint64_t *guest_slot(const guest_t *guest, uint32_t index)
{
    return (uint64_t *)guest->core - 1 - index;
}

static inline uint32_t guest_page_count(const guest_t *guest, uint32_t memory)
{
    return (uint32_t)(guest->core->memories[memory].size / GUEST_PAGE_SIZE);
}

/* The guest whose call is in progress on this thread. */
guest_t *guest_running(void);
/* Runs `action` so that a trap in it ends the guest, and returns whether it survived. */
bool guest_guard(guest_t *guest, guest_entry_t *action, uint64_t *values);
/* Before a jump out of whatever call is in progress. */
void guest_abandon_call(void);
void guest_catch_faults(void);
/* Only once no guest is left to run. */
void guest_release_faults(void);

/* What lies between these two is never cut short by an interrupt. */
guest_t *guest_enter_host(void);
void guest_leave_host(guest_t *guest);

/* Whether a size is within the guest's own limits and those of the machine. */
bool guest_memory_may_have(const guest_t *guest, uint32_t memory, uint64_t pages);
bool guest_table_may_have(const guest_t *guest, uint32_t table, uint64_t size);
/* What is added is zero. */
void guest_resize_memory(guest_t *guest, uint32_t memory, uint32_t pages);
void guest_resize_table(guest_t *guest, uint32_t table, uint32_t size);

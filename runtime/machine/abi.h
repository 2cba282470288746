/* The contract between the machine and the C that cartc generates for a guest.
 *
 * Every guest function receives one pointer, `base`, the address of byte 0 of memory 0. All else
 * is at a constant distance from it, so no access has to load an address first:
 *
 *     ... global 1 | global 0 | guest_core_t | memory 0, guard | memory 1, guard | ...
 *                                            ^ base            ^ base + GUEST_MEMORY_STRIDE
 *
 * A web page has no guards, and its own distance between memories: see web/instructions.h.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "machine/heap/layout.h"
#include "machine/trap.h"

#define GUEST_PAGE_SIZE ((size_t)65536)
/* A 32-bit address plus a 32-bit offset plus the width of an access stays inside this. */
#define GUEST_MEMORY_STRIDE (((size_t)8 << 30) + GUEST_PAGE_SIZE)

enum {
    GUEST_TABLE_LIMIT = 1000000, /* elements, over all of a guest's tables */
    /* A call that may recurse weighs this, plus its locals and its deepest operand stack. */
    GUEST_CALL_WEIGHT = 8,
    GUEST_DEPTH_LIMIT = 1 << 21,
    GUEST_STACK_PER_WEIGHT = 256, /* bytes of native stack */
    /* Bulk operations, growth and host calls cost a unit of fuel for this many bytes. */
    GUEST_BYTES_PER_FUEL = 8,
    GUEST_HOST_CALL_FUEL = 100,
};

/* In a search build, what the counter of a branch's way, 0 or 1, holds. No count is as large. */
#define GUEST_CLOSENESS(gap, way) (~((uint64_t)(gap) << 1) ^ !(way))

/* Which state a host function receives. */
enum { GUEST_HOST_CONSOLE, GUEST_HOST_TOOLCHAIN, GUEST_HOST_FIRST_CLASS };

typedef struct guest guest_t;

/* `data` never moves. */
typedef struct {
    uint8_t *data;
    uint64_t size;
} guest_memory_t;

/* A reference to a function is 0 for null, or else 1 + its number across all the modules. The
 * other kinds are in heap/layout.h. */
typedef struct {
    uint32_t *items;
    uint32_t size;
} guest_table_t;

typedef struct {
    heap_core_t heap;
    guest_memory_t *memories; /* one more than the guest has: the last is always empty */
    guest_table_t *tables;
    void *const *hosts;
    int64_t fuel;
    /* A tail call returns to a loop, which then makes the call that these describe. */
    void (*tail_caller)(void);
    uint64_t *tail_arguments;
    uint32_t tail_function;
    volatile uint32_t function; /* 1 + the index of its name, or 0 */
    volatile uint32_t place;    /* in a search build, stands for the instruction that may trap */
    volatile bool in_host;      /* a host call must not be cut short */
    volatile bool interrupted;
    volatile struct guest_call *volatile call; /* the innermost, in a traced build */
} guest_core_t;

typedef struct {
    uint32_t initial;
    uint32_t most; /* in pages or elements */
} guest_limits_t;

typedef struct {
    guest_limits_t limits;
    bool holds_functions;
} guest_table_spec_t;

/* One 64-bit slot; a vector takes two. */
typedef enum { SLOT_32, SLOT_64, SLOT_FUNCTION } guest_slot_kind_t;

typedef struct {
    guest_slot_kind_t kind;
    uint64_t initial;
} guest_slot_t;

typedef struct {
    const void *items; /* bytes, or references */
    uint32_t count;
    uint32_t module;
    bool holds_references;
    bool is_active;
    uint32_t target; /* the memory or table of an active segment */
    uint32_t offset;
} guest_segment_t;

/* Arguments go in, and results come out, as bits in 64-bit slots. */
typedef void guest_entry_t(uint8_t *base, uint64_t *values);

typedef enum { GUEST_FUNCTION, GUEST_GLOBAL } guest_export_kind_t;

typedef struct {
    const char *name;
    guest_export_kind_t kind;
    uint32_t module;
    guest_entry_t *entry; /* a global's entry reads it */
    bool is_mutable;      /* of a global */
} guest_export_t;

typedef struct {
    uint32_t memory; /* the index of the empty one, if it has none */
    guest_entry_t *start;
} guest_module_t;

/* One compiled guest: one module, or several linked together, those imported from first. */
typedef struct {
    const guest_module_t *modules;
    const guest_limits_t *memories;
    const guest_table_spec_t *tables;
    const guest_slot_t *slots;
    const guest_segment_t *segments; /* by module, and in the order of initialisation */
    const guest_export_t *exports;
    const char *const *function_names;
    uint32_t module_count;
    uint32_t memory_count;
    uint32_t table_count;
    uint32_t slot_count;
    uint32_t segment_count;
    uint32_t export_count;
    uint32_t function_count;
    uint32_t tail_slot_count;
    uint64_t *counters; /* only in a build that measures coverage */
    uint32_t counter_count;
    void (*on_trap)(guest_t *guest); /* only in a traced build */
    const heap_spec_t *heap;         /* NULL if it needs none */
} guest_code_t;

/* What guest code calls. Each acts on the guest that is running on this thread. */
__attribute__((cold)) _Noreturn void guest_trap(trap_kind_t kind);
uint32_t guest_memory_grow(uint32_t memory, uint32_t pages);
void guest_memory_init(uint32_t memory, uint32_t segment, uint32_t to, uint32_t from,
                       uint32_t size);
void guest_segment_drop(uint32_t segment);
uint32_t guest_table_grow(uint32_t table, uint32_t value, uint32_t count);
void guest_table_fill(uint32_t table, uint32_t to, uint32_t value, uint32_t count);
void guest_table_copy(uint32_t table, uint32_t source, uint32_t to, uint32_t from, uint32_t count);
void guest_table_init(uint32_t table, uint32_t segment, uint32_t to, uint32_t from, uint32_t count);

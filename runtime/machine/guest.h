/* Guest instances: making them, calling them, and reaching their memory.
 *
 * Guests run on a stack that is sized for the depth limit: in a thread made by guest_thread_start,
 * or during a visit (machine/visit.h). */
#pragma once

#include "base/bytes.h"
#include "base/os_threads.h"
#include "machine/abi.h"

typedef struct {
    uint64_t memory_limit; /* in bytes, over all its memories */
    bool tracks_writes;    /* makes repeated hashes and captures of a large memory cheap */
    void *const *hosts;    /* indexed by GUEST_HOST_...; must outlive the guest */
} guest_config_t;

/* Whether this CPU has all the instructions that guests are compiled with. */
MUST_USE bool guest_check_processor(problem_t *problem);

os_thread_t *guest_thread_start(void (*run)(void *context), void *context);

/* From another thread: ends the guest call in progress, if any, with TRAP_INTERRUPTED. It also
 * fails a blocking read. Repeat it until the thread responds. */
void guest_interrupt(os_thread_t *thread);

/* Zeroed memories, empty tables and initial globals; no segment is applied and no code has run.
 * Address space is pooled, so making and freeing a small guest takes no system call. */
guest_t *guest_new(const guest_code_t *code, const guest_config_t *config);
void guest_free(guest_t *guest);

/* The functions that run guest code return false if it has trapped, now or earlier. */

/* Applies each module's segments and runs its start section. */
MUST_USE bool guest_instantiate(guest_t *guest);
MUST_USE bool guest_instantiate_module(guest_t *guest, uint32_t module);

/* NULL if absent. Where several modules export the name, the one that imports the others wins. */
const guest_export_t *guest_find(const guest_t *guest, const char *name, guest_export_kind_t kind);

/* An absent export does nothing. `values` carries arguments in and results out, and may be NULL
 * if the console declares neither. */
MUST_USE bool guest_call(guest_t *guest, const guest_export_t *function, uint64_t *values);

/* Calls the export of that name in every module that has one, with no arguments. */
MUST_USE bool guest_call_each(guest_t *guest, const char *name);

/* Calls each module's `_initialize`, or else its `_start`. */
MUST_USE bool guest_initialise(guest_t *guest);

/* From now on TRAP_EXIT in `_start` counts as returning from it. That is safe because the exit is a
 * host call, before which the guest has stored all its state. */
void guest_outlive_start(guest_t *guest);

/* Runs no guest code. */
uint64_t guest_read_global(guest_t *guest, const guest_export_t *global);
uint64_t guest_read_slot(const guest_t *guest, uint32_t slot);

/* Its kind is TRAP_NONE while the guest is alive. */
const trap_t *guest_last_trap(const guest_t *guest);
/* In a search build, a number that stands for the instruction that trapped. */
uint32_t guest_trap_place(const guest_t *guest);
/* Ends a guest that is not running, as if it had trapped. */
void guest_kill(guest_t *guest, trap_kind_t kind, const char *detail);
/* Lets a trapped guest be called again, as the WebAssembly test suite expects. Its state is no
 * longer the same under every compiler, so consoles never do this. */
void guest_revive(guest_t *guest);

/* A new guest has all the fuel it could use. Only guests built with metering spend any. */
void guest_set_fuel(guest_t *guest, int64_t fuel);
int64_t guest_fuel(const guest_t *guest);

uint32_t guest_memory_count(const guest_t *guest);
/* Where the console provides the memory, that is memory 0. */
guest_memory_t *guest_memory(guest_t *guest, uint32_t index);
/* Exported or not; empty if the module has none. */
guest_memory_t *guest_module_memory(guest_t *guest, uint32_t module);

/* Turns a guest address into a pointer: NULL unless the whole range is inside. */
static inline uint8_t *guest_range(const guest_memory_t *memory, uint64_t address, uint64_t size)
{
    return address <= memory->size && size <= memory->size - address ? memory->data + address
                                                                     : NULL;
}

/* Whether this thread is in a call to a guest. */
bool guest_is_running(void);

/* The rest is for host calls, and acts on the guest that made the call. A trap leaves by longjmp,
 * so hold no lock or unowned allocation across one. */

PRINTF_LIKE(2, 3) _Noreturn void guest_trap_because(trap_kind_t kind, const char *format, ...);
_Noreturn void guest_trap_range(const guest_memory_t *memory, uint64_t address, uint64_t size);

/* guest_range, or else TRAP_BAD_RANGE. */
static inline uint8_t *guest_bytes(const guest_memory_t *memory, uint64_t address, uint64_t size)
{
    uint8_t *bytes = guest_range(memory, address, size);
    if (!bytes) {
        guest_trap_range(memory, address, size);
    }
    return bytes;
}

/* Whether the host call in progress, if any, will end in TRAP_INTERRUPTED. One that can run long
 * should look now and then, and return early. */
bool guest_is_interrupted(void);
/* Charges for work beyond a call's flat cost. */
void guest_charge(uint64_t fuel);
void *guest_current_host(size_t slot);

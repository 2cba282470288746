/* Running guest code: the one place where a trap, a fault or an interrupt lands. */
#include <stdatomic.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/os_memory.h"
#include "base/spin_lock.h"
#include "machine/pages.h"

typedef struct {
    void (*run)(void *context);
    void *context;
} thread_start_t;

typedef struct {
    guest_t *guest;
    guest_entry_t *action;
    uint64_t *values;
} call_t;

static spin_lock_t handler_lock;
static atomic_bool catches_faults;
static atomic_bool has_own_threads;
static _Thread_local guest_t *volatile running;
static _Thread_local uintptr_t stack_top;
static _Thread_local bool has_run_out_of_stack;

#ifdef __wasm__
#define JUMP_TO_LANDING() os_throw()
#else
static _Thread_local jmp_buf landing;
#define JUMP_TO_LANDING() longjmp(landing, 1)
#endif

static _Noreturn void land(guest_t *guest, trap_kind_t kind)
{
    running = NULL;
    uint32_t function = guest->core->function;
    guest->trap.kind = kind;
    guest->trap.function = function ? guest->code->function_names[function - 1] : NULL;
    if (guest->code->on_trap) {
        guest->code->on_trap(guest);
    }
    JUMP_TO_LANDING();
}

static void escape_out_of_bounds(void)
{
    land(running, TRAP_MEMORY_BOUNDS);
}

/* Another build might have had room, so it is no trap: the game has no result. */
static void escape_out_of_stack(void)
{
    has_run_out_of_stack = true;
    land(running, TRAP_NONE);
}

static void escape_interrupted(void)
{
    land(running, TRAP_INTERRUPTED);
}

static bool on_fault(void *address, os_escape_t **escape)
{
    /* In a library, a stranger's thread would have to allocate its thread-local variables. */
    guest_t *owner = reservation_owner(address);
    if (!owner && !has_own_threads) {
        return false;
    }
    guest_t *guest = running;
    bool was_in_host = guest && guest->core->in_host;
    if (guest) {
        guest->core->in_host = true;
    }
    if (owner && pages_note_write(owner, address)) {
        if (guest) {
            guest->core->in_host = was_in_host;
        }
        return true;
    }
    if (guest && guest == owner && !was_in_host) {
        *escape = escape_out_of_bounds;
    } else if (guest && stack_top - (uintptr_t)address < GUEST_STACK_SIZE + OS_STACK_GUARD_SIZE) {
        *escape = escape_out_of_stack;
    }
    return *escape != NULL;
}

/* `context` is the interrupted thread's `running`. */
static os_escape_t *on_interrupt(void *context)
{
    guest_t *guest = *(guest_t *volatile *)context;
    if (guest && guest->core->in_host) {
        guest->core->interrupted = true;
        return NULL;
    }
    return guest ? escape_interrupted : NULL;
}

void guest_catch_faults(void)
{
    if (catches_faults) {
        return;
    }
    spin_lock(&handler_lock);
    catches_faults = catches_faults || os_catch_faults(on_fault);
    spin_unlock(&handler_lock);
    if (!catches_faults) {
        alloc_failed("memory");
    }
}

void guest_release_faults(void)
{
    spin_lock(&handler_lock);
    os_release_faults();
    catches_faults = false;
    spin_unlock(&handler_lock);
}

static void run_thread(void *allocated)
{
    thread_start_t start = *(thread_start_t *)allocated;
    free(allocated);
    stack_top = (uintptr_t)__builtin_frame_address(0);
    os_accept_interrupts(on_interrupt, (void *)&running);
    start.run(start.context);
}

os_thread_t *guest_thread_start(void (*run)(void *context), void *context)
{
    has_own_threads = true;
    guest_catch_faults();
    thread_start_t *start = alloc_zeroed(1, sizeof *start);
    *start = (thread_start_t){run, context};
    return os_thread_start(run_thread, start, GUEST_STACK_SIZE);
}

void guest_interrupt(os_thread_t *thread)
{
    os_thread_interrupt(thread);
}

static void make_call(void *context)
{
    const call_t *call = context;
    guest_t *guest = call->guest;
    if (guest->code->heap) {
        guest_heap_begin_call(guest);
    }
    running = guest;
    call->action(guest->reservation->base, call->values);
    if (guest->code->heap) {
        guest_heap_end_call(guest);
    }
    running = NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the action writes its results there */
bool guest_guard(guest_t *guest, guest_entry_t *action, uint64_t *values)
{
    if (guest->trap.kind != TRAP_NONE) {
        return false;
    }
    guest_core_t *core = guest->core;
    core->function = 0;
    core->in_host = core->interrupted = false;
    core->tail_caller = NULL;
    core->call = NULL;
#ifdef __wasm__
    return os_try(make_call, &(call_t){guest, action, values});
#else
    if (OS_SETJMP(landing)) {
        if (has_run_out_of_stack) {
            alloc_failed("stack for the game's calls");
        }
        return false;
    }
    make_call(&(call_t){guest, action, values});
    return true;
#endif
}

void guest_abandon_call(void)
{
    running = NULL;
}

guest_t *guest_running(void)
{
    return running;
}

guest_t *guest_enter_host(void)
{
    running->core->in_host = true;
    return running;
}

void guest_leave_host(guest_t *guest)
{
    guest->core->in_host = false;
    if (guest->core->interrupted) {
        land(guest, TRAP_INTERRUPTED);
    }
}

void guest_trap(trap_kind_t kind)
{
    land(running, kind);
}

void guest_trap_because(trap_kind_t kind, const char *format, ...)
{
    guest_t *guest = guest_enter_host();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(guest->trap.detail, sizeof guest->trap.detail, format, arguments);
    va_end(arguments);
    land(guest, kind);
}

void guest_trap_range(const guest_memory_t *memory, uint64_t address, uint64_t size)
{
    guest_trap_because(TRAP_BAD_RANGE, "%llu bytes at address %llu, in a memory of %llu",
                       (unsigned long long)size, (unsigned long long)address,
                       (unsigned long long)memory->size);
}

void guest_charge(uint64_t fuel)
{
    guest_core_t *core = running->core;
    if (core->fuel < 0 || fuel > (uint64_t)core->fuel) {
        guest_trap(TRAP_OUT_OF_FUEL);
    }
    core->fuel -= (int64_t)fuel;
}

bool guest_is_running(void)
{
    return running != NULL;
}

bool guest_is_interrupted(void)
{
    return running && running->core->interrupted;
}

void *guest_current_host(size_t slot)
{
    return running->core->hosts[slot];
}

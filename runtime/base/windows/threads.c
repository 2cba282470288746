#define _CRT_RAND_S /* NOLINT(bugprone-reserved-identifier): how to ask for rand_s */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/os_threads.h"
#include "base/windows/win32.h"

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

enum {
    NS_PER_TICK = 100,
    /* What a fault handler is left with when a thread's stack runs out. */
    OVERFLOW_ROOM = 1 << 17,
};

struct os_thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
    os_escape_t *(*volatile interrupt_decider)(void *context);
    void *volatile interrupt_context;
};

struct os_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
};

static _Thread_local os_thread_t *this_thread;

int64_t os_now_ns(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * NS_PER_SECOND +
           count.QuadPart % rate.QuadPart * NS_PER_SECOND / rate.QuadPart;
}

int64_t calendar_ns_of(FILETIME time)
{
    const uint64_t ticks_from_1601_to_1970 = 116444736000000000;
    uint64_t ticks = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (int64_t)((ticks - ticks_from_1601_to_1970) * NS_PER_TICK);
}

int64_t os_calendar_ns(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return calendar_ns_of(now);
}

char *os_time_stamp(void)
{
    SYSTEMTIME now;
    GetSystemTime(&now);
    return alloc_format("%04d%02d%02d-%02d%02d%02d-%03d", now.wYear, now.wMonth, now.wDay,
                        now.wHour, now.wMinute, now.wSecond, now.wMilliseconds);
}

DWORD milliseconds_of(int64_t duration_ns)
{
    return duration_ns > 0 ? (DWORD)((duration_ns + NS_PER_MS - 1) / NS_PER_MS) : 0;
}

/* Sleep may be late by a whole frame, but is all that Windows had before 2018. */
void os_sleep_ns(int64_t duration)
{
    if (duration <= 0) {
        return;
    }
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(duration / NS_PER_TICK) - 1};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(timer, INFINITE);
    } else {
        Sleep(milliseconds_of(duration));
    }
    if (timer) {
        CloseHandle(timer);
    }
}

uint64_t os_random_seed(void)
{
    unsigned high;
    unsigned low;
    return rand_s(&high) || rand_s(&low) ? (uint64_t)os_calendar_ns() : (uint64_t)high << 32 | low;
}

/* Wine commits a whole stack at once, and so meets no guard page until it is too late, unless one
 * is put there. On Windows that page is only reserved, and VirtualProtect does nothing. */
static void leave_room_for_overflow(void)
{
    ULONG room = OVERFLOW_ROOM;
    SetThreadStackGuarantee(&room);
    MEMORY_BASIC_INFORMATION stack;
    DWORD old;
    if (VirtualQuery(&room, &stack, sizeof stack)) {
        VirtualProtect((uint8_t *)stack.AllocationBase + OVERFLOW_ROOM, 1,
                       PAGE_READWRITE | PAGE_GUARD, &old);
    }
}

static DWORD WINAPI run_thread(void *started)
{
    os_thread_t *thread = started;
    this_thread = thread;
    leave_room_for_overflow();
    thread->run(thread->context);
    thread->interrupt_decider = NULL;
    return 0;
}

/* Windows commits the stack, and moves its own guard page down it, as each page is first touched.
 */
os_thread_t *os_thread_start(void (*run)(void *context), void *context, size_t stack_size)
{
    os_thread_t *thread = alloc_zeroed(1, sizeof *thread);
    *thread = (os_thread_t){.run = run, .context = context};
    size_t reserved = stack_size ? stack_size + OS_STACK_GUARD_SIZE + OVERFLOW_ROOM : 0;
    thread->handle =
        CreateThread(NULL, reserved, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread->handle) {
        alloc_failed("room for another thread");
    }
    return thread;
}

void os_accept_interrupts(os_escape_t *(*decide)(void *context), void *context)
{
    this_thread->interrupt_context = context;
    this_thread->interrupt_decider = decide;
}

static const void *module_holding(uintptr_t address)
{
    MEMORY_BASIC_INFORMATION region = {0};
    VirtualQuery((const void *)address, &region, sizeof region); /* NOLINT(*-no-int-to-ptr) */
    return region.AllocationBase;
}

void os_thread_interrupt(os_thread_t *thread)
{
    /* Found first, since the thread might be stopped while it holds the loader's lock. */
    const void *c_library = GetModuleHandleW(L"msvcrt.dll");
    if (SuspendThread(thread->handle) == (DWORD)-1) {
        return;
    }
    /* Only once this has returned is the thread known to have stopped. */
    CONTEXT registers = {.ContextFlags = CONTEXT_CONTROL};
    if (GetThreadContext(thread->handle, &registers) && thread->interrupt_decider) {
        os_escape_t *escape = thread->interrupt_decider(thread->interrupt_context);
        /* Anywhere else it may be in a system call, or hold a lock while a fault is delivered. */
        const void *module = module_holding(registers.Rip);
        if (escape && module &&
            (module == module_holding((uintptr_t)run_thread) || module == c_library)) {
            divert(&registers, escape);
            SetThreadContext(thread->handle, &registers);
        }
    }
    ResumeThread(thread->handle);
}

void os_thread_join(os_thread_t *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

os_monitor_t *os_monitor_new(void)
{
    os_monitor_t *monitor = alloc_zeroed(1, sizeof *monitor);
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->changed);
    return monitor;
}

void os_monitor_free(os_monitor_t *monitor)
{
    free(monitor);
}

void os_monitor_lock(os_monitor_t *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void os_monitor_unlock(os_monitor_t *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void os_monitor_wait(os_monitor_t *monitor, int64_t timeout_ns)
{
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock,
                              timeout_ns < 0 ? INFINITE : milliseconds_of(timeout_ns), 0);
}

void os_monitor_notify(os_monitor_t *monitor)
{
    WakeAllConditionVariable(&monitor->changed);
}

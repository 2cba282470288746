/* Threads and time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/os_memory.h"

#define NS_PER_MS ((int64_t)1000000)
#define NS_PER_SECOND ((int64_t)1000000000)

/* A clock that never goes back, and the calendar's. */
int64_t os_now_ns(void);
int64_t os_calendar_ns(void);
/* UTC as YYYYMMDD-HHMMSS-mmm, for names that sort by age. The caller frees it. */
char *os_time_stamp(void);
/* Returns at once unless the duration is positive. */
void os_sleep_ns(int64_t duration);
uint64_t os_random_seed(void);

typedef struct os_thread os_thread_t;

/* Below a stack of a given size, this much holds nothing else: more than any one frame. */
enum { OS_STACK_GUARD_SIZE = 64 << 20 };

/* A stack size of 0 is the system's default. Stack is committed only as it is used. NULL in a web
 * page, which has no threads. */
os_thread_t *os_thread_start(void (*run)(void *context), void *context, size_t stack_size);
/* Says what an interrupt does to the calling thread. `decide` is called while the thread stands
 * still, but perhaps not on it. It returns an escape, or NULL to let the thread go on. */
void os_accept_interrupts(os_escape_t *(*decide)(void *context), void *context);
/* It may come to nothing, so repeat it until the thread has responded. */
void os_thread_interrupt(os_thread_t *thread);
/* Waits for the thread, and frees it. */
void os_thread_join(os_thread_t *thread);

/* A lock and its condition variable. */
typedef struct os_monitor os_monitor_t;

os_monitor_t *os_monitor_new(void);
void os_monitor_free(os_monitor_t *monitor);
void os_monitor_lock(os_monitor_t *monitor);
void os_monitor_unlock(os_monitor_t *monitor);
/* Gives up the lock until notified, or for at most `timeout_ns` unless that is negative. */
void os_monitor_wait(os_monitor_t *monitor, int64_t timeout_ns);
void os_monitor_notify(os_monitor_t *monitor);

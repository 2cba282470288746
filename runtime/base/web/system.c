/* A web page has one thread, no faults and no way to protect memory. */
#include <time.h>

#include "base/os_program.h"
#include "base/os_threads.h"
#include "base/web/browser.h"

typedef struct {
    void (*run)(void *context);
    void *context;
} attempt_t;

BROWSER_IMPORT(give)
void script_give(const char *kind, double number, const void *data, size_t size);
/* Calls browser_attempt, and returns false if that throws. */
BROWSER_IMPORT(attempt) bool script_attempt(const attempt_t *attempt);
BROWSER_IMPORT(abandon) _Noreturn void script_abandon(void);

void browser_give(const char *kind, uint64_t number, bytes_t bytes)
{
    script_give(kind, (double)number, bytes.data, bytes.size);
}

BROWSER_EXPORT(browser_attempt) void browser_attempt(const attempt_t *attempt)
{
    attempt->run(attempt->context);
}

/* A throw leaves the stack pointer where it was. This function has a frame, so it puts that back.
 */
bool os_try(void (*run)(void *context), void *context)
{
    return script_attempt(&(attempt_t){run, context});
}

void os_throw(void)
{
    script_abandon();
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
bool os_protect(uint8_t *start, size_t size, os_access_t access)
{
    (void)start;
    return !size || access == OS_READ_WRITE;
}

bool os_catch_faults(bool (*on_fault)(void *address, os_escape_t **escape))
{
    (void)on_fault;
    return true;
}

int64_t os_now_ns(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

os_thread_t *os_thread_start(void (*run)(void *context), void *context, size_t stack_size)
{
    (void)run, (void)context, (void)stack_size;
    return NULL;
}

void os_thread_join(os_thread_t *thread)
{
    (void)thread;
}

os_monitor_t *os_monitor_new(void)
{
    return NULL;
}

#define DOES_NOTHING(name)           \
    void name(os_monitor_t *monitor) \
    {                                \
        (void)monitor;               \
    }
DOES_NOTHING(os_monitor_free)
DOES_NOTHING(os_monitor_lock)
DOES_NOTHING(os_monitor_unlock)
DOES_NOTHING(os_monitor_notify)

void os_monitor_wait(os_monitor_t *monitor, int64_t timeout_ns)
{
    (void)monitor, (void)timeout_ns;
}

void os_keep_message(bytes_t text)
{
    (void)text;
}

int os_end_program(status_t status)
{
    return (int)status;
}

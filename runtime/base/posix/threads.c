#include "base/os_threads.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"

/* Ignored by default, so it is harmless before a handler is installed. */
#define INTERRUPT_SIGNAL SIGURG

enum { SIGNAL_STACK_SIZE = 1 << 17 };

struct os_thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
    uint8_t *stack;
    size_t stack_size;
};

struct os_monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static _Thread_local os_escape_t *(*volatile interrupt_decider)(void *context);
static _Thread_local void *volatile interrupt_context;

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static struct timespec to_timespec(int64_t ns)
{
    return (struct timespec){.tv_sec = ns / NS_PER_SECOND, .tv_nsec = ns % NS_PER_SECOND};
}

int64_t os_now_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t os_calendar_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

char *os_time_stamp(void)
{
    struct timespec now = to_timespec(os_calendar_ns());
    struct tm date;
    char text[32];
    strftime(text, sizeof text, "%Y%m%d-%H%M%S", gmtime_r(&now.tv_sec, &date));
    return alloc_format("%s-%03d", text, (int)(now.tv_nsec / NS_PER_MS));
}

void os_sleep_ns(int64_t duration)
{
    if (duration > 0) {
        struct timespec time = to_timespec(duration);
        nanosleep(&time, NULL);
    }
}

uint64_t os_random_seed(void)
{
    uint64_t seed;
    /* An old glibc has no getentropy. */
    int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    bool has_seed = source >= 0 && read(source, &seed, sizeof seed) == sizeof seed;
    if (source >= 0) {
        close(source);
    }
    return has_seed ? seed : (uint64_t)os_calendar_ns();
}

/* A fault handler needs a stack of its own to survive the thread's running out. */
static void *run_thread(void *started)
{
    const os_thread_t *thread = started;
    stack_t own = {.ss_sp = alloc_resize(NULL, SIGNAL_STACK_SIZE, 1), .ss_size = SIGNAL_STACK_SIZE};
    stack_t previous;
    sigaltstack(&own, &previous);
    thread->run(thread->context);
    sigaltstack(&previous, NULL);
    free(own.ss_sp);
    return NULL;
}

os_thread_t *os_thread_start(void (*run)(void *context), void *context, size_t stack_size)
{
    os_thread_t *thread = alloc_zeroed(1, sizeof *thread);
    *thread = (os_thread_t){.run = run, .context = context, .stack_size = stack_size};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_size) {
        thread->stack = os_reserve(OS_STACK_GUARD_SIZE + stack_size);
        if (!os_protect(thread->stack + OS_STACK_GUARD_SIZE, stack_size, OS_READ_WRITE)) {
            alloc_failed("memory for a stack");
        }
        pthread_attr_setstack(&attributes, thread->stack + OS_STACK_GUARD_SIZE, stack_size);
    }
    if (pthread_create(&thread->handle, &attributes, run_thread, thread)) {
        alloc_failed("room for another thread");
    }
    pthread_attr_destroy(&attributes);
    return thread;
}

static void on_interrupt_signal(int number)
{
    (void)number;
    os_escape_t *escape = interrupt_decider ? interrupt_decider(interrupt_context) : NULL;
    if (escape) {
        escape();
    }
}

/* The signal also breaks a blocking read, so that the thread can notice a request to stop. */
void os_accept_interrupts(os_escape_t *(*decide)(void *context), void *context)
{
    interrupt_context = context;
    interrupt_decider = decide;
    /* An escape would leave the signal blocked, were it not for SA_NODEFER. */
    struct sigaction action = {.sa_handler = on_interrupt_signal, .sa_flags = SA_NODEFER};
    sigaction(INTERRUPT_SIGNAL, &action, NULL);
}

void os_thread_interrupt(os_thread_t *thread)
{
    pthread_kill(thread->handle, INTERRUPT_SIGNAL);
}

void os_thread_join(os_thread_t *thread)
{
    pthread_join(thread->handle, NULL);
    if (thread->stack) {
        os_release(thread->stack, OS_STACK_GUARD_SIZE + thread->stack_size);
    }
    free(thread);
}

os_monitor_t *os_monitor_new(void)
{
    os_monitor_t *monitor = alloc_zeroed(1, sizeof *monitor);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_cond_init(&monitor->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    return monitor;
}

void os_monitor_free(os_monitor_t *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
    free(monitor);
}

void os_monitor_lock(os_monitor_t *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void os_monitor_unlock(os_monitor_t *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void os_monitor_wait(os_monitor_t *monitor, int64_t timeout_ns)
{
    if (timeout_ns < 0) {
        pthread_cond_wait(&monitor->changed, &monitor->lock);
    } else {
        struct timespec deadline = to_timespec(os_now_ns() + timeout_ns);
        pthread_cond_timedwait(&monitor->changed, &monitor->lock, &deadline);
    }
}

void os_monitor_notify(os_monitor_t *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

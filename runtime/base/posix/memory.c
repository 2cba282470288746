#include "base/os_memory.h"

#include <errno.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "base/posix/signals.h"

static bool (*fault_handler)(void *address);
static void (*interrupt_handler)(void);
static struct sigaction previous_segv;
static struct sigaction previous_bus;

uint8_t *os_reserve(size_t size)
{
    void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) { /* NOLINT(performance-no-int-to-ptr): how POSIX spells it */
        alloc_failed("address space; each guest memory reserves 8 GiB, so lift any `ulimit -v`");
    }
    return start;
}

void os_release(uint8_t *start, size_t size)
{
    munmap(start, size);
}

bool os_protect(uint8_t *start, size_t size, os_access_t access)
{
    static const int protections[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
    return !size || !mprotect(start, size, protections[access]);
}

void os_discard(uint8_t *start, size_t size)
{
    if (size && madvise(start, size, MADV_DONTNEED)) {
        alloc_failed("memory");
    }
}

static void on_fault_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved_errno = errno;
    if (!fault_handler(info->si_addr)) {
        /* The access is retried, and faults under whoever handled it before. */
        sigaction(number, number == SIGSEGV ? &previous_segv : &previous_bus, NULL);
    }
    errno = saved_errno;
}

static void on_interrupt_signal(int number)
{
    (void)number;
    interrupt_handler();
}

void os_catch_faults(bool (*on_fault)(void *address), void (*on_interrupt)(void))
{
    fault_handler = on_fault;
    interrupt_handler = on_interrupt;
    /* With SA_NODEFER there is no signal mask to restore, which would cost a system call for
     * every call into a guest. */
    struct sigaction fault = {.sa_sigaction = on_fault_signal,
                              .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    struct sigaction interrupt = {.sa_handler = on_interrupt_signal, .sa_flags = SA_NODEFER};
    sigaction(SIGSEGV, &fault, &previous_segv);
    sigaction(SIGBUS, &fault, &previous_bus);
    sigaction(INTERRUPT_SIGNAL, &interrupt, NULL);
}

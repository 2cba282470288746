#include "base/os_memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

#include "base/alloc.h"

enum { RESERVING = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

static bool (*fault_handler)(void *address, os_escape_t **escape);
static struct sigaction previous_segv;
static struct sigaction previous_bus;

uint8_t *os_reserve(size_t size)
{
    void *start = mmap(NULL, size, PROT_NONE, RESERVING, -1, 0);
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
    return !size || !mprotect(start, size, PROT_READ | (access == OS_READ_WRITE ? PROT_WRITE : 0));
}

void os_discard(uint8_t *start, size_t size)
{
    if (size && mmap(start, size, PROT_NONE, RESERVING | MAP_FIXED, -1, 0) != start) {
        alloc_failed("memory");
    }
}

static void on_fault_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved_errno = errno;
    os_escape_t *escape = NULL;
    if (!fault_handler(info->si_addr, &escape)) {
        /* The access is retried, and faults under whoever handled it before. */
        sigaction(number, number == SIGSEGV ? &previous_segv : &previous_bus, NULL);
    } else if (escape) {
        escape();
    }
    errno = saved_errno;
}

void os_catch_faults(bool (*on_fault)(void *address, os_escape_t **escape))
{
    fault_handler = on_fault;
    /* With SA_NODEFER there is no signal mask to restore, which would cost a system call for
     * every call into a guest. */
    struct sigaction fault = {.sa_sigaction = on_fault_signal,
                              .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &fault, &previous_segv);
    sigaction(SIGBUS, &fault, &previous_bus);
}

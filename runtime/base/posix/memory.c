#include "base/os_memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

#include "base/alloc.h"

enum { RESERVING = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

static bool (*_Atomic fault_handler)(void *address, os_escape_t **escape);
static struct {
    int number;
    struct sigaction previous;
    bool is_caught;
} fault_signals[] = {{.number = SIGSEGV}, {.number = SIGBUS}};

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

static bool was_sent_by_program(const siginfo_t *info)
{
    return info->si_code <= 0;
}

/* Does what the system would have done, were our handler not there. */
static void pass_on(int number, siginfo_t *info, void *context)
{
    struct sigaction *kept = &fault_signals[number == SIGBUS].previous;
    struct sigaction previous = *kept;
    if (previous.sa_handler == SIG_IGN && was_sent_by_program(info)) {
        return;
    }
    if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        signal(number, SIG_DFL); /* the access is retried, and ends the program */
        if (was_sent_by_program(info)) {
            raise(number);
        }
        return;
    }
    if ((unsigned)previous.sa_flags & SA_RESETHAND) {
        *kept = (struct sigaction){.sa_handler = SIG_DFL};
    }
    if (!(previous.sa_flags & SA_NODEFER)) {
        sigaddset(&previous.sa_mask, number);
    }
    pthread_sigmask(SIG_BLOCK, &previous.sa_mask, NULL);
    if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(number, info, context);
    } else {
        previous.sa_handler(number);
    }
}

static void on_fault_signal(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    os_escape_t *escape = NULL;
    bool is_ours = !was_sent_by_program(info) && fault_handler(info->si_addr, &escape);
    errno = saved_errno;
    if (!is_ours) {
        pass_on(number, info, context);
    } else if (escape) {
        /* A later handler that passed the fault on may have blocked signals. */
        pthread_sigmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
        escape();
    }
}

bool os_catch_faults(bool (*on_fault)(void *address, os_escape_t **escape))
{
    fault_handler = on_fault;
    /* SA_NODEFER leaves it to pass_on whether the signal is blocked. */
    struct sigaction fault = {.sa_sigaction = on_fault_signal,
                              .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        if (!fault_signals[i].is_caught) {
            /* Asked first, since another thread may fault before the second call has returned. */
            sigaction(fault_signals[i].number, NULL, &fault_signals[i].previous);
            sigaction(fault_signals[i].number, &fault, &fault_signals[i].previous);
            fault_signals[i].is_caught = true;
        }
    }
    return true;
}

static bool give_back(int number, const struct sigaction *previous)
{
    struct sigaction latest;
    sigaction(number, NULL, &latest);
    if (latest.sa_sigaction != on_fault_signal) {
        return false;
    }
    sigaction(number, previous, &latest);
    if (latest.sa_sigaction != on_fault_signal) { /* another thread came in between */
        sigaction(number, &latest, NULL);
        return false;
    }
    return true;
}

void os_release_faults(void)
{
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        Dl_info library;
        if (!fault_signals[i].is_caught ||
            give_back(fault_signals[i].number, &fault_signals[i].previous)) {
            fault_signals[i].is_caught = false;
        } else if (dladdr(fault_signals, &library)) {
            dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        }
    }
}

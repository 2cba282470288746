#include "base/alloc.h"
#include "base/windows/win32.h"

enum {
    /* A function may write this much above its return address. */
    ARGUMENT_SPACE = 32,
    DIRECTION_FLAG = 0x400,
};

static bool (*fault_handler)(void *address, os_escape_t **escape);
static void *registration;

uint8_t *os_reserve(size_t size)
{
    void *start = VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
    if (!start) {
        alloc_failed("address space; each guest memory reserves 8 GiB");
    }
    return start;
}

void os_release(uint8_t *start, size_t size)
{
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

/* VirtualProtect fails, and changes nothing, unless every page has been committed. */
bool os_protect(uint8_t *start, size_t size, os_access_t access)
{
    DWORD protection = access == OS_READ_WRITE ? PAGE_READWRITE : PAGE_READONLY;
    DWORD old;
    return !size || VirtualProtect(start, size, protection, &old) ||
           (VirtualAlloc(start, size, MEM_COMMIT, protection) &&
            VirtualProtect(start, size, protection, &old));
}

void os_discard(uint8_t *start, size_t size)
{
    if (size && !VirtualFree(start, size, MEM_DECOMMIT)) {
        alloc_failed("memory");
    }
}

/* The stack and the flags are made what a function expects on entry. */
void divert(CONTEXT *registers, os_escape_t *escape)
{
    registers->Rsp = (registers->Rsp - ARGUMENT_SPACE) / 16 * 16 - sizeof(void *);
    registers->Rip = (DWORD64)escape;
    registers->EFlags &= ~(DWORD)DIRECTION_FLAG;
}

static LONG CALLBACK on_exception(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    bool is_overflow = record->ExceptionCode == EXCEPTION_STACK_OVERFLOW;
    if (!is_overflow && record->ExceptionCode != EXCEPTION_ACCESS_VIOLATION) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    uintptr_t address =
        is_overflow ? exception->ContextRecord->Rsp : record->ExceptionInformation[1];
    DWORD last_error = GetLastError();
    os_escape_t *escape = NULL;
    bool is_handled = fault_handler((void *)address, &escape); /* NOLINT(*-no-int-to-ptr) */
    SetLastError(last_error);
    if (escape) {
        divert(exception->ContextRecord, escape);
    }
    return is_handled ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

bool os_catch_faults(bool (*on_fault)(void *address, os_escape_t **escape))
{
    fault_handler = on_fault;
    registration = AddVectoredExceptionHandler(TRUE, on_exception);
    return registration;
}

void os_release_faults(void)
{
    if (registration) {
        RemoveVectoredExceptionHandler(registration);
        registration = NULL;
    }
}

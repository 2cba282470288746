/* A stack is a fiber. Windows has no locale for one thread, but this C library is not the one that
 * programs of today set theirs in. */
#include "base/os_stack.h"

/* gcc 12 takes GetCurrentFiber for a read through a null pointer. */
#pragma GCC diagnostic ignored "-Warray-bounds"

#include <stdlib.h>

#include "base/os_threads.h"
#include "base/windows/win32.h"

enum { PLAIN_FLOATS = 0x1f80 };

struct os_stack {
    void *fiber;
    void *caller;
    void (*run)(void *context);
    void *context;
};

static void WINAPI serve_calls(void *own)
{
    os_stack_t *stack = own;
    for (;;) {
        __builtin_ia32_ldmxcsr(PLAIN_FLOATS);
        stack->run(stack->context);
        SwitchToFiber(stack->caller);
    }
}

os_stack_t *os_stack_new(size_t size)
{
    os_stack_t *stack = malloc(sizeof *stack);
    if (stack &&
        !(stack->fiber = CreateFiberEx(0, size + OS_STACK_GUARD_SIZE, 0, serve_calls, stack))) {
        free(stack);
        return NULL;
    }
    return stack;
}

void os_stack_free(os_stack_t *stack)
{
    DeleteFiber(stack->fiber);
    free(stack);
}

/* Only a fiber can switch to another, so a thread that is none becomes one for the call. */
bool os_stack_run(os_stack_t *stack, void (*run)(void *context), void *context)
{
    bool was_fiber = IsThreadAFiber();
    stack->caller = was_fiber ? GetCurrentFiber() : ConvertThreadToFiber(NULL);
    if (!stack->caller) {
        return false;
    }
    stack->run = run;
    stack->context = context;
    uint32_t float_mode = __builtin_ia32_stmxcsr();
    SwitchToFiber(stack->fiber);
    __builtin_ia32_ldmxcsr(float_mode);
    if (!was_fiber) {
        ConvertFiberToThread();
    }
    return true;
}

#include "base/os_stack.h"

#include <locale.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/os_threads.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

struct os_stack {
    uint8_t *bottom; /* above the guard */
    size_t size;
    locale_t plain_locale;
};

/* swapcontext would add two system calls to each frame of a game. */
void call_on_stack(void *context, void (*run)(void *context), uint8_t *top);

#define DEFINE_CALL_ON_STACK(body)                                                          \
    __asm__(".pushsection .text\n.p2align 4\n.globl call_on_stack\n.hidden call_on_stack\n" \
            ".type call_on_stack, %function\ncall_on_stack:\n.cfi_startproc\n" body         \
            "ret\n.cfi_endproc\n.size call_on_stack, . - call_on_stack\n.popsection")

#ifdef __x86_64__
DEFINE_CALL_ON_STACK("push %rbp\n"
                     ".cfi_def_cfa_offset 16\n"
                     ".cfi_offset %rbp, -16\n"
                     "mov %rsp, %rbp\n"
                     ".cfi_def_cfa_register %rbp\n"
                     "mov %rdx, %rsp\n"
                     "call *%rsi\n"
                     "leave\n"
                     ".cfi_def_cfa %rsp, 8\n");

enum { PLAIN_FLOATS = 0x1f80, FLOAT_FLAGS = 0x3f };

static uint64_t exchange_float_mode(uint64_t mode)
{
    uint32_t old = __builtin_ia32_stmxcsr();
    if ((old ^ mode) & ~(uint64_t)FLOAT_FLAGS) { /* setting it is slow */
        __builtin_ia32_ldmxcsr((uint32_t)mode);
    }
    return old;
}
#else
DEFINE_CALL_ON_STACK("stp x29, x30, [sp, -16]!\n"
                     "mov x29, sp\n"
                     ".cfi_def_cfa x29, 16\n"
                     ".cfi_offset x29, -16\n"
                     ".cfi_offset x30, -8\n"
                     "mov sp, x2\n"
                     "blr x1\n"
                     "mov sp, x29\n"
                     "ldp x29, x30, [sp], 16\n"
                     ".cfi_def_cfa sp, 0\n");

enum { PLAIN_FLOATS = 0 };

static uint64_t exchange_float_mode(uint64_t mode)
{
    uint64_t old;
    __asm__ volatile("mrs %0, fpcr\nmsr fpcr, %1" : "=&r"(old) : "r"(mode));
    return old;
}
#endif

#ifdef __SANITIZE_ADDRESS__
typedef struct {
    void (*run)(void *context);
    void *context;
} call_t;

static void arrive(void *context)
{
    const call_t *call = context;
    const void *bottom;
    size_t size;
    __sanitizer_finish_switch_fiber(NULL, &bottom, &size);
    call->run(call->context);
    __sanitizer_start_switch_fiber(NULL, bottom, size);
}

static void switch_to(const os_stack_t *stack, void (*run)(void *context), void *context)
{
    void *kept;
    __sanitizer_start_switch_fiber(&kept, stack->bottom, stack->size);
    call_on_stack(&(call_t){run, context}, arrive, stack->bottom + stack->size);
    __sanitizer_finish_switch_fiber(kept, NULL, NULL);
}
#else
static void switch_to(const os_stack_t *stack, void (*run)(void *context), void *context)
{
    call_on_stack(context, run, stack->bottom + stack->size);
}
#endif

os_stack_t *os_stack_new(size_t size)
{
    uint8_t *start = mmap(NULL, OS_STACK_GUARD_SIZE + size, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) { /* NOLINT(performance-no-int-to-ptr): how POSIX spells it */
        return NULL;
    }
    os_stack_t made = {start + OS_STACK_GUARD_SIZE, size, NULL};
    os_stack_t *stack = malloc(sizeof *stack);
    if (!stack || !os_protect(made.bottom, size, OS_READ_WRITE) ||
        !(made.plain_locale = newlocale(LC_ALL_MASK, "C", NULL))) {
        os_release(start, OS_STACK_GUARD_SIZE + size);
        free(stack);
        return NULL;
    }
    *stack = made;
    return stack;
}

void os_stack_free(os_stack_t *stack)
{
    os_release(stack->bottom - OS_STACK_GUARD_SIZE, OS_STACK_GUARD_SIZE + stack->size);
    freelocale(stack->plain_locale);
    free(stack);
}

bool os_stack_run(os_stack_t *stack, void (*run)(void *context), void *context)
{
    uint64_t float_mode = exchange_float_mode(PLAIN_FLOATS);
    locale_t locale = uselocale(stack->plain_locale);
    switch_to(stack, run, context);
    uselocale(locale);
    exchange_float_mode(float_mode);
    return true;
}

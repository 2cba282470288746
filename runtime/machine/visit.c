#include "machine/visit.h"

#include "base/fatal.h"
#include "base/os_stack.h"
#include "base/pool.h"
#include "base/spin_lock.h"
#include "machine/instance.h"

typedef struct {
    void (*run)(void *context);
    void *context;
    problem_t *problem;
    bool has_finished;
} visit_t;

static pool_t stacks;
static spin_lock_t users_lock;
static size_t user_count;
static _Thread_local visit_t *current;
static _Thread_local jmp_buf landing;

void visits_begin(void)
{
    spin_lock(&users_lock);
    user_count++;
    spin_unlock(&users_lock);
}

void visits_end(void)
{
    spin_lock(&users_lock);
    if (!--user_count) {
        for (os_stack_t *stack; (stack = pool_take(&stacks));) {
            os_stack_free(stack);
        }
        reservation_empty_pool();
        guest_release_faults();
    }
    spin_unlock(&users_lock);
}

static void escape(const char *text)
{
    problem_set(current->problem, STATUS_SYSTEM, "%s", text);
    guest_abandon_call();
    longjmp(landing, 1);
}

static void arrive(void *unused)
{
    (void)unused;
    if (!OS_SETJMP(landing)) {
        fatal_set_escape(escape);
        current->run(current->context);
        current->has_finished = true;
    }
    fatal_set_escape(NULL);
}

bool visit(void (*run)(void *context), void *context, problem_t *problem)
{
    if (current) {
        return FAIL(problem, STATUS_BAD_INPUT, "a host class may not call its own game's library");
    }
    os_stack_t *stack = pool_take(&stacks);
    stack = stack ? stack : os_stack_new(GUEST_STACK_SIZE);
    visit_t call = {run, context, problem, false};
    current = &call;
    if (!stack || !os_stack_run(stack, arrive, NULL)) {
        problem_set(problem, STATUS_SYSTEM, "the system has too little room for a stack");
    }
    current = NULL;
    if (stack && !pool_put(&stacks, stack)) {
        os_stack_free(stack);
    }
    return call.has_finished;
}

/* A stack of our own, for running on a thread that belongs to another program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct os_stack os_stack_t;

/* NULL if the system has no room. It is committed only as it is used. */
os_stack_t *os_stack_new(size_t size);
void os_stack_free(os_stack_t *stack);

/* Calls `run` on the stack, which any one thread may use at a time. Meanwhile the thread rounds
 * floats and spells numbers as a new program would, whatever its owner has chosen. `run` must
 * return, not jump out. False if the system had no room to begin. */
bool os_stack_run(os_stack_t *stack, void (*run)(void *context), void *context);

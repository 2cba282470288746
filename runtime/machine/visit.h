/* Running guests on the threads of another program, as a library does. A *visit* is one call from
 * that program. It has a stack as large as a game thread's, and cannot end the program. */
#pragma once

#include "base/problem.h"

/* Each user makes its visits between these two. When the last has left, the fault handler and all
 * pooled address space are given up, so that the library can be unloaded. */
void visits_begin(void);
void visits_end(void);

/* False, with status 4, if a fatal_error cut it short. What it was changing is then unfit even to
 * be freed. With status 2, nothing has run. */
MUST_USE bool visit(void (*run)(void *context), void *context, problem_t *problem);

/* The consoles that cartc can build for. */
#pragma once

#include "consoles/console.h"

/* Ends with NULL. */
extern const console_t *const all_consoles[];

/* NULL, with a problem that lists the names, if there is none. */
const console_t *console_named(const char *name, problem_t *problem);

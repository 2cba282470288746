/* No command writes over a file that it was given to read. */
#pragma once

#include "base/alloc.h"

/* Each fails, with status 2, if the output is an input under any name. `input` may be NULL. */
MUST_USE bool output_spares(const char *output, const char *input, problem_t *problem);
MUST_USE bool output_spares_all(const char *output, const strings_t *inputs, problem_t *problem);

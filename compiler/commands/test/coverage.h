/* `cartc test --coverage`: from counters to the lines, branches and functions of the source. */
#pragma once

#include "commands/test/counts.h"

/* Writes the LCOV file, and prints a summary. A module whose source is not at hand gets a listing
 * of its blocks beside that file, to stand in for it. */
MUST_USE bool coverage_report(const counts_t *counts, design_t *design, const cache_t *cache,
                              const char *path, problem_t *problem);

/* The project: cart.ini in the current folder, which stands in for a command's arguments. */
#pragma once

#include "base/options.h"
#include "game/project_file.h"

/* `tables`, which ends with NULL, has the options that may be keys. Free the result even after a
 * failure. */
MUST_USE bool project_read(project_file_t *project, const option_t *const *tables,
                           problem_t *problem);

/* Sets each option that the command line has left alone. The project must outlive the options. A
 * key that is a list for one command is not given to another that takes a single value. */
MUST_USE bool project_fill_options(const project_file_t *project, const command_line_t *line,
                                   problem_t *problem);
void project_add_values(const project_file_t *project, const char *key, strings_t *values);

/* Runs the command under `make`, if there is one, and passes what it says to standard error. */
MUST_USE bool project_make(const project_file_t *project, problem_t *problem);

/* Finding and running the programs that cartc relies on. The caller frees every returned path. */
#pragma once

#include "system/cache.h"
#include "system/process.h"

/* Each is NULL, with a message that says how to get it, if it is not on PATH. */
char *tool_find(const char *name, const char *debian_package, problem_t *problem);
char *tool_find_wasm2c(problem_t *problem);
/* NULL unless the folder has a program of that name. */
char *tool_find_in(const char *folder, const char *name);
/* With links followed, since a link on PATH is not among the rest of its release. */
char *tool_real_folder(const char *program);

/* The path of a WABT program such as wat2wasm, from the same release as wasm2c; or NULL. */
char *tool_find_wabt_program(const char *name, problem_t *problem);

/* A tool's failure is status 4, with the start of what it said. */
MUST_USE bool tool_accept_result(const char *tool, const os_result_t *result, problem_t *problem);

/* Runs a tool, and judges it so. */
MUST_USE bool tool_run(const strings_t *argv, problem_t *problem);

/* The same for a path, or a name on PATH, that `debian_package` provides. The arguments end with
 * NULL. What it prints is appended to `output`, unless that is NULL. */
MUST_USE bool tool_run_utility(const char *name, const char *debian_package,
                               const char *const *arguments, buffer_t *output, problem_t *problem);

/* What a tool prints about itself, remembered until the tool changes. */
MUST_USE bool tool_ask(char *const *argv, cache_t *cache, buffer_t *answer, problem_t *problem);

/* Takes the path, which is NULL if the problem says why. */
void tool_print_version(const char *role, char *path, problem_t *problem);

/* A quick build of a game, and its run at this terminal. */
#pragma once

#include "base/os_threads.h"
#include "commands/debug/trace_reader.h"
#include "commands/run/request.h"
#include "system/process.h"

/* Empty when zeroed. The executable lasts as long as the cache is open. */
typedef struct {
    const char *watched; /* for the game's --watched; or NULL */
    cache_t *cache;
    strings_t host_sources;
    built_game_t game;
    trace_reader_t trace;
    bool owns_terminal;    /* so nothing else may print until it ends */
    os_process_t *process; /* NULL unless the game is running */
} launch_t;

/* The steps that follow project_make. Preparing lists the host sources, as far as it can even if it
 * fails. */
MUST_USE bool launch_prepare(launch_t *launch, const launch_request_t *request, problem_t *problem);
MUST_USE bool launch_build(launch_t *launch, const launch_request_t *request, problem_t *problem);
MUST_USE bool launch_start(launch_t *launch, const launch_request_t *request, problem_t *problem);
/* Waits for the game to end, but no longer than that. Prints the backtrace of any new trap. */
bool launch_has_ended(launch_t *launch, int64_t timeout_ns);
/* Waits for the game, and returns its exit status. */
status_t launch_finish(launch_t *launch);

/* Ends the game, if it is running. */
void launch_stop(launch_t *launch);
/* The same, and leaves the launch empty. */
void launch_discard(launch_t *launch);

/* A quick build of a game, and its run at this terminal. */
#pragma once

#include "base/os_threads.h"
#include "commands/debug/trace_reader.h"
#include "game/project.h"
#include "system/process.h"

#define LAUNCH_MOMENT_NS (100 * NS_PER_MS)

typedef struct {
    build_options_t build;
    strings_t game_options;
    project_file_t project; /* empty if the command line named the cart */
} launch_request_t;

/* Empty when zeroed. The executable lasts as long as the cache is open. */
typedef struct {
    cache_t *cache;
    strings_t host_sources;
    built_game_t game;
    trace_reader_t trace;
    bool owns_terminal;    /* so nothing else may print until it ends */
    os_process_t *process; /* NULL unless the game is running */
} launch_t;

/* The game does not know the files that it was built from, so it cannot spare them itself. This
 * refuses any that its options name; `host_sources` stands for the request's host files. */
MUST_USE bool launch_spares_sources(const launch_request_t *request, const strings_t *host_sources,
                                    problem_t *problem);

/* The steps, in order. Preparing lists the host sources, as far as it can even if it fails. */
MUST_USE bool launch_prepare(launch_t *launch, const launch_request_t *request, problem_t *problem);
MUST_USE bool launch_build(launch_t *launch, const launch_request_t *request, problem_t *problem);
MUST_USE bool launch_start(launch_t *launch, const launch_request_t *request, problem_t *problem);
/* Waits for the game to end, but no longer than a moment. Prints the backtrace of any new trap. */
bool launch_has_ended(launch_t *launch);
/* Waits for the game, and returns its exit status. */
status_t launch_finish(launch_t *launch);

/* Stops the game if need be, and leaves the launch empty. */
void launch_discard(launch_t *launch);

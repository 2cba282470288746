/* What `cartc explore` and `cartc shrink` share: two builds of a game, and ways to run them. */
#pragma once

#include "commands/test/explainer.h"
#include "game/project.h"
#include "system/process.h"
#include "timeline/format/explore_report.h"

typedef struct {
    build_options_t build;
    project_file_t project;
    strings_t checks;
    number_option_t time_limit;

    cache_t *cache;
    built_game_t searcher; /* which knows its coverage, its fuel and the place of a trap */
    built_game_t ordinary;
    explainer_t explainer;
} workshop_t;

extern const option_t workshop_options[];

/* Runs the project's `make`, and builds. Free it even after a failure. */
MUST_USE bool workshop_open(workshop_t *workshop, problem_t *problem);
void workshop_free(workshop_t *workshop);

/* The caller frees it. No file is there. */
char *workshop_scratch(const workshop_t *workshop, const char *name, size_t number);
/* Each begins a command line. A task's options are those of runtime/player/explore/task.h. */
strings_t workshop_task(const workshop_t *workshop, const strings_t *game_options,
                        const char *report);
strings_t workshop_recording(const workshop_t *workshop, const char *replay, const char *output);

/* Runs the commands, that many at a time, and frees them. There is a result for each. */
os_result_t *workshop_run_all(strings_t *commands, size_t count, size_t jobs);
/* Whether the process ended well. If not, the problem is what it said. */
MUST_USE bool workshop_succeeded(const workshop_t *workshop, const os_result_t *result,
                                 problem_t *problem);
/* Fills a zeroed record, which then points into `file`. False if there is none. */
bool workshop_read_report(const char *path, const cbor_field_t *fields, void *record,
                          buffer_t *file);

/* The replays that `cartc test` runs, and what came of each. */
#pragma once

#include "base/options.h"
#include "commands/test/counts.h"
#include "commands/test/explainer.h"
#include "consoles/console.h"
#include "timeline/checks.h"
#include "timeline/script.h"

typedef struct {
    char *path;
    strings_t checks; /* its files of checks, the most general first */
    bool is_done;
    status_t status;
    bool was_updated;
    bool compared_output_only;
    int64_t duration_ns;
    buffer_t message; /* one line, about this replay */
    strings_t details;
} test_case_t;

typedef ARRAY_OF(test_case_t) test_suite_t;

/* Adds this shard of the replays in the files and folders named, in the order of their paths.
 * Finding none at all is status 2. */
MUST_USE bool suite_find(const strings_t *places, shard_t shard, test_suite_t *suite,
                         problem_t *problem);
/* Reads all of its files of checks. Free the result even after a failure. */
MUST_USE bool test_case_read_checks(const test_case_t *test, checks_t *checks, problem_t *problem);
void suite_free(test_suite_t *suite);

typedef struct {
    const console_t *console;
    const built_game_t *game;
    const built_game_t *baseline; /* the game as it was, or NULL */
    const char *scratch;
    bool updates;
    bool is_rehearsal; /* of an update: nothing is written, and only failures are printed */
    bool forbids_traps;
    const script_t *prepended; /* or NULL */
    counts_t *counts;          /* to add to, if the games measure coverage; otherwise NULL */
    uint64_t jobs;
    uint64_t time_limit; /* seconds for one frame */
    explainer_t *explainer;
} test_plan_t;

/* Forgets the results. */
void suite_reset(test_suite_t *suite);

/* Prints each case, in order, once it is done. Some are not, if the program is asked to stop. */
void suite_run(test_suite_t *suite, const test_plan_t *plan);

void test_case_print(const test_case_t *test);
/* Prints the closing count, and returns the exit status. */
status_t suite_conclude(const test_suite_t *suite);
/* For a run that could not start: a report of one case, whose error is the cause. */
MUST_USE bool junit_write_error(const problem_t *cause, const char *path, problem_t *problem);
MUST_USE bool suite_write_junit(const test_suite_t *suite, const char *name, const char *path,
                                problem_t *problem);

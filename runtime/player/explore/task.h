/* What `cartc explore` or `cartc shrink` asks of one process, after "--explore --". */
#pragma once

#include "player/explore/pilot.h"
#include "timeline/format/explore_report.h"

typedef struct {
    strings_t replays;
    const char *report;
    number_option_t seconds;
    number_option_t frames;

    const char *shrunk; /* where the one replay goes; if NULL, the task is to search */

    const char *corpus;
    const char *findings; /* if NULL, the task is only to choose a corpus from the replays */
    number_option_t seed;
    number_option_t job;
    bool has_peers;
    bool is_random;
    strings_t tracked;
    const char *maximised;

    int64_t start_ns;
} task_t;

/* Whether it has used this part of its seconds or its frames, or has been asked to stop. */
bool task_is_spent(const task_t *task, const pilot_t *pilot, double part);
MUST_USE bool task_report(const task_t *task, const explore_report_t *report, problem_t *problem);

MUST_USE bool task_search(const task_t *task, pilot_t *pilot, problem_t *problem);
MUST_USE bool task_shrink(const task_t *task, pilot_t *pilot, problem_t *problem);

/* The testing of one replay. */
#pragma once

#include "commands/test/suite.h"
#include "timeline/format/test_report.h"

typedef enum { STAGE_JUDGE, STAGE_ACTUAL, STAGE_EXPECTED, STAGE_DONE } stage_t;

/* One of the jobs that run side by side. */
typedef struct {
    const test_plan_t *plan;
    char *report_path;
    char *draft_path;
    char *prepended_path;
    char *counts_path;
    test_case_t *test;
    stage_t stage;
    int64_t start_ns;
    uint64_t picture_position;
} job_t;

/* The replay that the game is given. */
static inline const char *job_input(const job_t *job)
{
    return job->plan->prepended ? job->prepended_path : job->test->path;
}

void test_case_fail(test_case_t *test, status_t status, bytes_t message);
/* Decides the case from the game's report and exit status, and updates the replay if it should.
 * Returns the next stage. */
stage_t job_judge(job_t *job, const test_report_t *report, status_t status);

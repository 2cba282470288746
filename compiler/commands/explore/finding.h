/* A replay that fails, on its way from the shrinker to the author. */
#pragma once

#include "commands/explore/workshop.h"

typedef struct {
    char *report_path;
    char *shrunk_path; /* as the searcher's build recorded it */
    explore_report_t report;
    buffer_t report_file;
} finding_t;

/* The command that shrinks the replay, to which limits may be added. */
strings_t finding_begin(finding_t *finding, const workshop_t *workshop, const char *replay,
                        size_t number);
/* Once that has ended. The report's `kind` is then empty if the replay does not fail. */
MUST_USE bool finding_read(finding_t *finding, const workshop_t *workshop,
                           const os_result_t *result, problem_t *problem);
/* Records it at `path` with the ordinary build, takes its picture if `picture` is not NULL, and
 * prints it all. Status 1, with nothing written, if that build does not fail in the same way. */
MUST_USE bool finding_confirm(const finding_t *finding, workshop_t *workshop, const char *path,
                              const char *picture, problem_t *problem);
void finding_free(finding_t *finding);

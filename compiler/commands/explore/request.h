/* One run of `cartc explore`, and its three stages. */
#pragma once

#include "commands/explore/workshop.h"

typedef struct {
    workshop_t workshop;
    const char *folder;
    number_option_t seconds;
    number_option_t frames;
    number_option_t seed;
    number_option_t jobs;
    strings_t tracked;
    const char *maximised;
    bool is_random;
    strings_t game_options;

    strings_t replays; /* to start from */
    char *corpus;      /* the folders */
    char *findings;
    char *spares;
} request_t;

/* The start of a command line for a search, or for the choice of a corpus. */
strings_t request_task(const request_t *request, const char *report, const char *corpus);
/* The paths of the replays directly in a folder. */
strings_t replays_in(const char *folder);

/* Runs the jobs, showing their progress, until they end or it is asked to stop. They leave sketches
 * in the two folders. */
MUST_USE bool search_run(const request_t *request, problem_t *problem);
/* Each replaces the sketches in its folder by recordings, and reports. The first returns the exit
 * status. */
status_t findings_finish(request_t *request);
MUST_USE bool corpus_finish(const request_t *request, problem_t *problem);

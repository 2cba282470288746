/* Plays a tournament's matches on several processes, and records them in order, so that the file
 * is the same for any number of jobs. */
#pragma once

#include "commands/tournament/ledger.h"
#include "commands/tournament/worker.h"

typedef struct {
    const char *executable; /* whose guests are the entrants */
    season_t *season;
    uint64_t frames;
    size_t job_count;
    const char *scratch_folder;
    ledger_t *ledger;
} dispatch_t;

/* Plays what the ledger lacks of the shard, and shows its progress on standard error. */
MUST_USE bool dispatch_run(const dispatch_t *plan, problem_t *problem);

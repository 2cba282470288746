/* The results file of a tournament in progress: what it holds already, and adding to it. */
#pragma once

#include "base/os_output.h"
#include "commands/tournament/season.h"
#include "commands/tournament/tally.h"

typedef struct {
    /* Set these, and zero the rest. */
    const char *path;
    season_t *season; /* it follows a file that is resumed */
    shard_t shard;

    behaviour_t behaviour;
    os_output_t *file;
    buffer_t unwritten;
    uint8_t *found; /* a bit for each match that the file held; NULL if there was none */
    uint64_t last_number;
    bool needs_revision;
    /* Of the whole file. It takes no memory for each match, so it needs them in order, and is NULL
     * once they are not. */
    tally_t *tally;
} ledger_t;

/* Refuses a file of another tournament, revises one of an earlier field, and drops a last line that
 * an interruption cut short. */
MUST_USE bool ledger_open(ledger_t *ledger, problem_t *problem);
/* Rather than a pipe or a device. */
bool ledger_is_a_file(const ledger_t *ledger);
bool ledger_held(const ledger_t *ledger, uint64_t match);
MUST_USE bool ledger_add(ledger_t *ledger, const match_record_t *match, problem_t *problem);
MUST_USE bool ledger_flush(ledger_t *ledger, problem_t *problem);
/* Flushes, and makes the file outlive a power cut. */
MUST_USE bool ledger_sync(ledger_t *ledger, problem_t *problem);
/* Call it however the opening went. */
MUST_USE bool ledger_close(ledger_t *ledger, problem_t *problem);

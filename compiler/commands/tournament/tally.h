/* Standings: each entrant's mean score, and how sure it is.
 *
 * The matches of one seed share a dungeon or their random numbers, so they are not independent. The
 * interval therefore takes each seed, not each match, as one sample. */
#pragma once

#include "commands/tournament/results.h"

typedef struct {
    uint32_t entrant;
    uint32_t score;
    uint32_t map;
    uint64_t missed_turns;
    bool has_won;
    bool is_at_fault;
} placing_t;

typedef struct tally tally_t;

tally_t *tally_new(uint32_t entrant_count);
void tally_free(tally_t *tally);

/* Learns the files and names of a match's entrants, and its map. Fails if a hash is not what it was
 * before. */
MUST_USE bool tally_introduce(tally_t *tally, const match_record_t *match, problem_t *problem);
/* For a match that has been introduced. */
placing_t tally_placing(const tally_t *tally, const match_record_t *match, size_t seat);
/* A seed's matches must come together. */
void tally_add(tally_t *tally, uint64_t seed, const placing_t *placings, size_t seat_count);

/* These rank what has been added, after which no more may be. */
void tally_add_table(tally_t *tally, buffer_t *text);
void tally_add_json(tally_t *tally, buffer_t *text);
void tally_add_csv(tally_t *tally, buffer_t *text);
/* A new array, as tally_add_json prints it. */
json_t *tally_rows(tally_t *tally);

/* An object whose values are entrants as the results list them. It is the tally's own. */
json_t *tally_disqualified(const tally_t *tally);

/* The point of Student's distribution with 2.5% above it. */
double tally_t_quantile(uint64_t degrees_of_freedom);

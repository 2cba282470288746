/* What an entrant's page tells beyond its standing: its best and worst matches, and its faults.
 *
 * A sitting is one seat of one match, as an object: "page", which names the match; "seat", from 1;
 * "line", as the results have it; "results", their path; and "key", by which its list is sorted.
 * A fault has "status", "cause", "count", "last_turn" and "sittings", whose keys are turns. The
 * handshake is turn 0. Nothing depends on the order in which matches are seen. */
#pragma once

#include "commands/tournament/results.h"

/* Empty when zeroed. */
typedef struct {
    json_t *entrants; /* by number from 0: "best" and "worst" sittings, and an object of "faults" */
    json_t *seen;
} highlights_t;

/* For a merge_observer_t. */
void highlights_see(void *highlights, const char *path, const match_record_t *match);
/* A new object with one sitting for each page that an entrant's page links to. */
json_t *highlights_matches(const highlights_t *highlights);
void highlights_free(highlights_t *highlights);

/* Files of results: a line of JSON for each match, which stands on its own. docs/tournaments.md
 * gives the format. */
#pragma once

#include "base/json.h"
#include "commands/tournament/entrants.h"
#include "consoles/seats.h"

/* It owns nothing. The arrays are by seat. */
typedef struct {
    uint64_t number;
    uint64_t seed;
    uint32_t round;
    uint64_t frames_played;
    json_t *line; /* all of it, if it was read from a file */
    json_t *rules;
    json_t *options;
    json_t *disqualified; /* only in match 1, and only if there are any */
    uint32_t entrant_count;
    uint32_t seat_count;
    uint32_t entrant_numbers[SEAT_LIMIT]; /* from 0 */
    entrant_t entrants[SEAT_LIMIT];
    seat_result_t results[SEAT_LIMIT];
} match_record_t;

void results_add_line(buffer_t *text, const match_record_t *match);

/* The match points into the line. */
MUST_USE bool results_take_line(json_t *line, match_record_t *match, problem_t *problem);

/* Of who played and how they did. */
uint64_t results_outcome_hash(const match_record_t *match);

/* How a file ends, after a writer may have been cut off. */
typedef struct {
    bool lacks_newline;
    bool is_torn; /* its last line is only the start of a match, and was passed over */
    uint64_t torn_offset;
} results_end_t;

/* The match is valid during the call. The reader adds the file and line to any problem. */
typedef bool match_visitor_t(void *context, const match_record_t *match, problem_t *problem);

MUST_USE bool results_read(const char *path, match_visitor_t *visit, void *context,
                           results_end_t *end, problem_t *problem);

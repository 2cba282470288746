/* The maps of a tournament, each with the options and the rules of the matches that are on it. */
#pragma once

#include "base/hash.h"
#include "commands/tournament/game_options.h"

enum { VENUE_LIMIT = 256 };

typedef struct {
    const char *file; /* NULL where the seed makes the map */
    digest_hex_t hash;
    game_options_t options;
    json_t *arguments; /* for the results */
    json_t *rules;     /* NULL until the game is built */
} venue_t;

/* Empty when zeroed. They are in the order of their names, whatever that of the command line. */
typedef struct {
    venue_t *items;
    uint32_t count;
    uint32_t least_seats; /* that suit them all */
    uint32_t most_seats;
} venues_t;

/* One for each file, or just one if there is none. `common` has the other arguments, unread. */
MUST_USE bool venues_read(venues_t *venues, const strings_t *files, const game_options_t *common,
                          problem_t *problem);
void venues_free(venues_t *venues);

/* The folder beside a file of results, where a tournament keeps its entrants and maps by hash:
 *
 *     tournament-files/HASH/NAME       an entrant, or a map as the console holds it
 *     tournament-files/STEM-N.jsonl    the results as they were before the Nth change of field
 */
#pragma once

#include "commands/tournament/entrants.h"
#include "commands/tournament/venues.h"

#define COPIES_FOLDER "tournament-files"

/* Each is a path from that folder, for the caller to free. */
char *copies_entrant_path(const entrant_t *entrant);
char *copies_map_path(const char *hash);

/* Keeps whatever the folder lacks. */
MUST_USE bool copies_keep(const char *results_path, const entrants_t *entrants,
                          const venues_t *venues, problem_t *problem);
/* A name that is not taken, for the results as they are now. The caller frees it. */
char *copies_name_earlier_results(const char *results_path);

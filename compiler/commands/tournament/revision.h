/* Bringing a file of results up to date after an entrant has joined or changed, or a map was added.
 *
 * A match stands if the new schedule seats the same files in the same order, with the same seed and
 * map. So the file comes to hold just what a tournament played afresh would. */
#pragma once

#include "commands/tournament/season.h"

/* Whether the match is from this season, but for its field or its maps. */
MUST_USE bool revision_is_possible(const season_t *season, const match_record_t *match,
                                   problem_t *problem);

/* Moves the file to the copies, and writes in its place those of the shard's matches that stand.
 * It refuses, changing nothing, a file with an entrant, a map or a seed that the season lacks. */
MUST_USE bool revision_make(season_t *season, shard_t shard, const char *path, problem_t *problem);

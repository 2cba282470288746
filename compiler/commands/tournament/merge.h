/* Files of results, taken together whatever the order of their matches. */
#pragma once

#include "commands/tournament/tally.h"

/* Counts each match once, and warns of repeats and gaps. NULL if the files disagree. */
tally_t *merge_results(const strings_t *paths, problem_t *problem);

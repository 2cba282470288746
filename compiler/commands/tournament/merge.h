/* Files of results, taken together whatever the order of their matches. */
#pragma once

#include "commands/tournament/tally.h"

typedef struct {
    void (*see)(void *context, const char *path, const match_record_t *match);
    void *context;
} merge_observer_t;

/* Counts each match once, and warns of repeats and gaps. NULL if the files disagree. An observer,
 * if there is one, sees every line, repeats too. */
tally_t *merge_results(const strings_t *paths, const merge_observer_t *observer,
                       problem_t *problem);

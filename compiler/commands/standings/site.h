/* Publishing a tournament as a folder of static pages. */
#pragma once

#include "commands/standings/highlights.h"
#include "commands/tournament/tally.h"

typedef struct {
    const char *folder;
    bool has_logs;
    build_options_t build; /* for playing matches again */
} site_options_t;

/* Replaces any earlier site in the folder, and leaves other files alone. If a match that is played
 * again differs from its record, the site is still whole, and the status is 1. */
MUST_USE bool site_publish(const site_options_t *options, tally_t *tally,
                           const highlights_t *highlights, problem_t *problem);

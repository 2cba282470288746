/* The checks of --checks, through one run. */
#pragma once

#include "player/player.h"
#include "timeline/checks.h"

/* Empty when zeroed. */
typedef struct {
    checks_t checks;
    buffer_t failures; /* a line for each */
    uint64_t position; /* of the frame that shows the first */
} checking_t;

MUST_USE bool checking_begin(checking_t *checking, const player_t *player, problem_t *problem);
/* Reports each check that has failed. */
void checking_conclude(checking_t *checking, player_t *player);
void checking_free(checking_t *checking);

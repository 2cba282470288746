/* Proof that a snapshot holds everything. After each frame the game is copied, through its serial
 * form, into a fresh instance; the copy must be the same now, and again after the next frame. */
#pragma once

#include "timeline/game.h"

/* Empty when zeroed. */
typedef struct {
    game_t *copy;
    buffer_t state;
    buffer_t copy_state;
} self_check_t;

/* Each fails with status 1. */
MUST_USE bool self_check_copy(self_check_t *check, game_t *game, problem_t *problem);
/* Runs, on the copy, the frame that the game has just run. */
MUST_USE bool self_check_follow(self_check_t *check, game_t *game, bytes_t input,
                                problem_t *problem);
void self_check_free(self_check_t *check);

/* How a run starts. */
#pragma once

#include "consoles/console.h"

/* With the cart and the input, this decides a whole run. */
typedef struct {
    uint64_t seed;
    behaviour_t behaviour;
    parameter_list_t parameters;
    bytes_t saved_game;
    uint64_t first_frame; /* where the cart's clock starts: 0, or the frame after a restart */
} game_start_t;

/* A start that is zeroed or copied owns all that it points to. */
game_start_t game_start_copy(const game_start_t *start);
/* Whether an image of a game with one can be restored into a game with the other. */
bool game_starts_are_alike(const game_start_t *left, const game_start_t *right);
void game_start_free(game_start_t *start);

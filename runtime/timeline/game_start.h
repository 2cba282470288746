/* How a run starts. */
#pragma once

#include "consoles/console.h"

enum { GAME_PARAMETER_LIMIT = 1024 };

/* With the cart and the input, this decides a whole run. */
typedef struct {
    uint64_t seed;
    const parameter_t *parameters;
    size_t parameter_count;
    bytes_t saved_game;
} game_start_t;

/* A start that is zeroed or copied owns all that it points to. */
game_start_t game_start_copy(const game_start_t *start);
void game_start_add_parameter(game_start_t *start, bytes_t name, bytes_t value);
void game_start_free(game_start_t *start);

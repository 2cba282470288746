/* Passes on what a traced build finds: to cartc through --trace, or else to the person playing. */
#pragma once

#include "base/os_output.h"
#include "player/player.h"

/* Empty when zeroed. */
typedef struct {
    player_t *player;
    os_output_t *file;
    uint64_t size;
} tracing_t;

/* It must not move until it is ended. */
MUST_USE bool tracing_begin(tracing_t *tracing, player_t *player, problem_t *problem);
void tracing_before_frame(const player_t *player);
MUST_USE bool tracing_end(tracing_t *tracing, problem_t *problem);

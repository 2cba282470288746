/* The game thread's side of a window: it runs frames at 60 Hz by the clock, whatever the display
 * does, and pauses, steps, winds, restarts and takes snapshots when asked. */
#pragma once

#include "player/player.h"
#include "player/window/exchange.h"
#include "player/window/latch.h"
#include "player/window/speaker.h"

typedef struct {
    exchange_t *exchange;
    latch_t *latch;
    speaker_t *speaker;
} pacing_links_t;

/* A player's job, whose context is a pacing_links_t. */
status_t pacing_play(player_t *player, void *links);

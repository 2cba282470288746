/* How a window starts: as the options say, or as the last build of `cartc run --watch` left it. */
#pragma once

#include "player/player.h"
#include "player/window/display.h"

typedef struct {
    window_place_t place;
    int volume;
    bool is_muted;
    bool glows;
    bool is_paused;
} window_settings_t;

window_settings_t window_settings_load(const player_t *player);
/* Does nothing unless the game is run by `cartc run --watch`. */
void window_settings_store(const player_t *player, window_settings_t settings);

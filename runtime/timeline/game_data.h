/* What the control protocol and the library call game_data. */
#pragma once

#include "base/json.h"
#include "timeline/game.h"

/* The caller holds the object. */
json_t *game_data_new(game_t *game);

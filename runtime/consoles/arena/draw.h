/* The picture of a match: the map, the bots and what they see, the scores and the logs. */
#pragma once

#include "media/canvas.h"

/* The console's hook, so `game` is a match_t. */
const canvas_t *draw_match(void *game, uint32_t size);

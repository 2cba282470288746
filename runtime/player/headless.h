/* The front end with no window, no sound device and no waiting. */
#pragma once

#include "player/player.h"

front_end_t headless_play;

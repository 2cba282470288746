/* `cartc run --watch`. */
#pragma once

#include "commands/run/launch.h"

/* Builds and starts the game, and again whenever an input changes, until asked to stop. */
void watch_and_launch(const launch_request_t *request);

/* `cartc run --watch`. */
#pragma once

#include "commands/run/launch.h"

/* Builds and starts the game, and again whenever a source or an input changes, until asked to stop.
 * The request is read again for each build, since cart.ini may have changed. */
status_t watch_and_launch(launch_request_t *request);

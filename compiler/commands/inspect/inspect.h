/* Replays, snapshots and saved games, as text. Nothing is printed for a file that is damaged. */
#pragma once

#include "timeline/format/replay.h"

/* Each takes over the open container. A replay that was cut short is printed as far as it goes,
 * and then fails. */
MUST_USE bool inspect_as_json(container_t *file, FILE *out, problem_t *problem);
MUST_USE bool inspect_as_script(container_t *file, FILE *out, problem_t *problem);

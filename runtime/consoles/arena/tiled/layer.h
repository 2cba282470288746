/* The tile layers of a Tiled map. */
#pragma once

#include "base/json.h"

/* Finds the one layer of that name, in any group, and decodes it into `count` global tile IDs
 * without their flip bits. */
MUST_USE bool layer_read(const json_t *map, const char *name, uint32_t *gids, size_t count,
                         problem_t *problem);

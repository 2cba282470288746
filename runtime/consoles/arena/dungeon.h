/* The default map: rooms joined by mazes, with a spawn point in each corner.
 *
 * A replay holds only the seed, so what a seed gives is part of the file format. */
#pragma once

#include "base/pcg32.h"
#include "consoles/arena/map.h"

/* Fills an empty map, in which every open tile can be reached from every other. */
void dungeon_generate(map_t *map, pcg32_t *random);

/* Maps in the JSON format of the Tiled editor. */
#pragma once

#include "consoles/arena/map.h"

enum { TILED_FILE_LIMIT = 64 << 20 };

/* Each fills an empty map, which the caller frees even after a failure. External tilesets are
 * looked for relative to the map's folder. */
MUST_USE bool tiled_read_map(const char *path, map_t *map, problem_t *problem);
MUST_USE bool tiled_parse_map(bytes_t file, const char *folder, map_t *map, problem_t *problem);

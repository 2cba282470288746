/* The tilesets of a Tiled map, which say what each tile means. */
#pragma once

#include "base/json.h"
#include "consoles/arena/map.h"

/* Besides the values of tile_t. */
enum { MEANING_SPAWN_POINT = TILE_WALL + 1, MEANING_TOMBSTONE, MEANING_NONE };

typedef struct {
    uint32_t id;
    uint8_t meaning;
    char *type;
} typed_tile_t;

typedef struct {
    uint32_t first_gid;
    char *name;
    char *unread_path; /* an external one is read on first use, so decoration may be missing */
    ARRAY_OF(typed_tile_t) tiles; /* by ID */
} tileset_t;

/* Empty when zeroed. */
typedef ARRAY_OF(tileset_t) tilesets_t;

MUST_USE bool tilesets_read(tilesets_t *tilesets, const json_t *map, const char *folder,
                            problem_t *problem);
/* NULL, with the reason, unless the tile has a type. */
const typed_tile_t *tilesets_find(tilesets_t *tilesets, uint32_t gid, problem_t *problem);
void tilesets_free(tilesets_t *tilesets);

/* The ground that a match is played on. */
#pragma once

#include "base/alloc.h"
#include "base/archive.h"
#include "consoles/arena/protocol.h"

enum { MAP_LARGEST_SIDE = 1024, MAP_DEFAULT_RADIUS = 2 };

/* Empty when zeroed. A cell is y * width + x. */
typedef struct {
    uint32_t width;
    uint32_t height;
    uint32_t radius;
    uint32_t least_bots;
    uint32_t most_bots; /* never more than the spawn points */
    bool is_dark;
    uint8_t *tiles; /* none is void */
    ARRAY_OF(uint32_t) spawns;
} map_t;

/* Gives an empty map its size, and fills it with wall. */
void map_init(map_t *map, uint32_t width, uint32_t height);
void map_free(map_t *map);

static inline size_t map_cell_count(const map_t *map)
{
    return (size_t)map->width * map->height;
}

static inline bool map_holds(const map_t *map, int64_t x, int64_t y)
{
    return (uint64_t)x < map->width && (uint64_t)y < map->height;
}

/* For a place that the map holds. */
static inline size_t map_cell(const map_t *map, int64_t x, int64_t y)
{
    return (size_t)y * map->width + (size_t)x;
}

static inline uint8_t map_tile(const map_t *map, int64_t x, int64_t y)
{
    return map_holds(map, x, y) ? map->tiles[map_cell(map, x, y)] : (uint8_t)TILE_VOID;
}

/* The whole map, as a start parameter holds it. Loading needs an empty map. */
void map_sync(map_t *map, archive_t *archive);
/* The part that changes in play. */
void map_sync_tiles(map_t *map, archive_t *archive);

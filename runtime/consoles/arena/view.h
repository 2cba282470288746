/* What can be seen from a place: a square of tiles, row by row, void where sight does not reach. */
#pragma once

#include "consoles/arena/map.h"

enum {
    VIEW_LARGEST_SIZE = (2 * ARENA_LARGEST_RADIUS + 1) * (2 * ARENA_LARGEST_RADIUS + 1),
    VIEW_CACHE_SIDE = 64,
};

static inline size_t view_size(uint32_t radius)
{
    return (size_t)(2 * radius + 1) * (2 * radius + 1);
}

/* The place may be off the map. */
void view_compute(const map_t *map, int64_t x, int64_t y, uint8_t *view);

/* Views of one map that are known already. Empty when zeroed. */
typedef struct {
    /* 1 + the cell whose view each slot holds, or 0. The slots repeat across the map. */
    uint32_t cells[VIEW_CACHE_SIDE * VIEW_CACHE_SIDE];
    uint8_t *views;
    uint8_t off_map[VIEW_LARGEST_SIZE];
} view_cache_t;

/* As view_compute; valid until the next call. */
const uint8_t *view_from(view_cache_t *cache, const map_t *map, int64_t x, int64_t y);
/* For when the tile there has changed. */
void view_cache_forget_around(view_cache_t *cache, const map_t *map, int64_t x, int64_t y);
/* Leaves it empty. */
void view_cache_free(view_cache_t *cache);

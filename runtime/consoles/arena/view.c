/* Symmetric shadowcasting, with the one deviation that WasmBots' engine has. */
#include "consoles/arena/view.h"

typedef struct {
    int rise;
    int run; /* positive */
} slope_t;

/* Both squares are addressed from their centres. */
typedef struct {
    const uint8_t *tiles;
    uint8_t *view;
    int radius;
    int depth_stride;
    int column_stride;
} quadrant_t;

/* The column nearest to a slope at that depth, rounding a half up. No slope is below -3/2, so the
 * offset keeps the dividend positive, and the division rounds down. */
static int nearest_column(int depth, slope_t slope)
{
    int offset = 2 * depth;
    return (2 * depth * slope.rise + (2 * offset + 1) * slope.run) / (2 * slope.run) - offset;
}

static void scan(const quadrant_t *quadrant, int depth, slope_t low, slope_t high)
{
    for (bool after_opaque = false; depth <= quadrant->radius && !after_opaque; depth++) {
        int last = -nearest_column(depth, (slope_t){-high.rise, high.run});
        /* The deviation: a row's first cell counts as having a clear one before it. */
        for (int column = nearest_column(depth, low); column <= last; column++) {
            int cell = depth * quadrant->depth_stride + column * quadrant->column_stride;
            uint8_t tile = quadrant->tiles[cell];
            bool is_opaque = tile_blocks(tile);
            if (is_opaque ||
                (depth * low.rise <= column * low.run && column * high.run <= depth * high.rise)) {
                quadrant->view[cell] = tile;
            }
            slope_t edge = {2 * column - 1, 2 * depth};
            if (after_opaque && !is_opaque) {
                low = edge;
            } else if (!after_opaque && is_opaque && depth < quadrant->radius) {
                scan(quadrant, depth + 1, low, edge);
            }
            after_opaque = is_opaque;
        }
    }
}

static void copy_surroundings(const map_t *map, int64_t x, int64_t y, uint8_t *tiles)
{
    int64_t radius = map->radius;
    int64_t left = x > radius ? x - radius : 0;
    int64_t right = x + radius < map->width ? x + radius : (int64_t)map->width - 1;
    memset(tiles, TILE_VOID, view_size(map->radius));
    for (int64_t row = 0; row <= 2 * radius && left <= right; row++) {
        if (map_holds(map, left, y - radius + row)) {
            memcpy(tiles + row * (2 * radius + 1) + (left - (x - radius)),
                   map->tiles + map_cell(map, left, y - radius + row), (size_t)(right - left + 1));
        }
    }
}

void view_compute(const map_t *map, int64_t x, int64_t y, uint8_t *view)
{
    uint8_t tiles[VIEW_LARGEST_SIZE];
    copy_surroundings(map, x, y, tiles);
    size_t centre = view_size(map->radius) / 2;
    memset(view, TILE_VOID, view_size(map->radius));
    view[centre] = tiles[centre];

    int radius = (int)map->radius;
    int side = 2 * radius + 1;
    const int strides[][2] = {{-side, 1}, {1, side}, {side, 1}, {-1, side}};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        quadrant_t quadrant = {tiles + centre, view + centre, radius, strides[i][0], strides[i][1]};
        scan(&quadrant, 1, (slope_t){-1, 1}, (slope_t){1, 1});
    }
}

static size_t slot_of(int64_t x, int64_t y)
{
    return (size_t)y % VIEW_CACHE_SIDE * VIEW_CACHE_SIDE + (size_t)x % VIEW_CACHE_SIDE;
}

const uint8_t *view_from(view_cache_t *cache, const map_t *map, int64_t x, int64_t y)
{
    if (!map_holds(map, x, y)) {
        view_compute(map, x, y, cache->off_map);
        return cache->off_map;
    }
    if (!cache->views) {
        cache->views = alloc_resize(NULL, COUNT_OF(cache->cells), view_size(map->radius));
    }
    size_t slot = slot_of(x, y);
    uint8_t *view = cache->views + slot * view_size(map->radius);
    uint32_t wanted = 1 + (uint32_t)map_cell(map, x, y);
    if (cache->cells[slot] != wanted) {
        cache->cells[slot] = wanted;
        view_compute(map, x, y, view);
    }
    return view;
}

void view_cache_forget_around(view_cache_t *cache, const map_t *map, int64_t x, int64_t y)
{
    int64_t radius = map->radius;
    for (int64_t row = y - radius; row <= y + radius; row++) {
        for (int64_t column = x - radius; column <= x + radius; column++) {
            cache->cells[slot_of(column, row)] = 0;
        }
    }
}

void view_cache_free(view_cache_t *cache)
{
    free(cache->views);
    cache->views = NULL;
    memset(cache->cells, 0, sizeof cache->cells);
}

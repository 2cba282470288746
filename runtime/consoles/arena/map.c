#include "consoles/arena/map.h"

void map_init(map_t *map, uint32_t width, uint32_t height)
{
    map->width = width;
    map->height = height;
    map->tiles = alloc_resize(NULL, height, width);
    memset(map->tiles, TILE_WALL, map_cell_count(map));
}

void map_free(map_t *map)
{
    free(map->tiles);
    free(map->spawns.items);
    *map = (map_t){0};
}

/* Eight at a time, since every match of a tournament loads its map. */
static bool is_all_terrain(const uint8_t *tiles, size_t count)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t stray_bits = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        stray_bits |= load_u64(tiles + i) - ones * TILE_FLOOR;
    }
    for (; i < count; i++) {
        stray_bits |= (uint8_t)(tiles[i] - TILE_FLOOR);
    }
    return !(stray_bits & ~(ones * (TILE_WALL - TILE_FLOOR)));
}

void map_sync_tiles(map_t *map, archive_t *archive)
{
    archive_bytes(archive, map->tiles, map_cell_count(map));
    if (archive_is_loading(archive)) {
        archive_require(archive, is_all_terrain(map->tiles, map_cell_count(map)),
                        "the map has an unknown tile");
    }
}

static void sync_spawns(map_t *map, archive_t *archive)
{
    uint32_t cell_count = (uint32_t)map_cell_count(map);
    uint32_t count = (uint32_t)map->spawns.count;
    archive_at_most(archive, &count, cell_count, "the map has too many spawn points");
    for (uint32_t i = 0; i < count && !archive->error; i++) {
        if (archive_is_loading(archive)) {
            ARRAY_PUSH(&map->spawns, 0);
        }
        archive_at_most(archive, &map->spawns.items[i], cell_count - 1,
                        "a spawn point is off the map");
    }
    archive_at_most(archive, &map->most_bots, count, "the map has more seats than spawn points");
    archive_at_most(archive, &map->least_bots, map->most_bots, "the map needs too many bots");
    archive_require(archive, map->least_bots > 0, "the map has no seat");
}

void map_sync(map_t *map, archive_t *archive)
{
    archive_at_most(archive, &map->width, MAP_LARGEST_SIDE, "the map is too wide");
    archive_at_most(archive, &map->height, MAP_LARGEST_SIDE, "the map is too tall");
    archive_at_most(archive, &map->radius, ARENA_LARGEST_RADIUS, "the view is too wide");
    archive_bool(archive, &map->is_dark);
    if (!archive_require(archive, map->width && map->height && map->radius,
                         "the map or its view is empty")) {
        return;
    }
    if (archive_is_loading(archive)) {
        map_init(map, map->width, map->height);
    }
    map_sync_tiles(map, archive);
    sync_spawns(map, archive);
}

#include "consoles/arena/tiled/tiled.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"
#include "consoles/arena/tiled/layer.h"
#include "consoles/arena/tiled/tileset.h"

/* Takes a number that was typed into a property of Tiled's default type, string, as well. */
static bool read_number(const json_t *value, const char *name, uint32_t least, uint32_t most,
                        uint32_t *number, problem_t *problem)
{
    int64_t wide;
    if (!json_to_i64(value, &wide) && !text_to_i64(text_trimmed(json_to_text(value)), &wide)) {
        return FAIL(problem, STATUS_BAD_INPUT, "its %s is missing or not a whole number", name);
    }
    if (wide < least || wide > most) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "its %s is %" PRId64 ", but must be from %" PRIu32 " to %" PRIu32, name, wide,
                    least, most);
    }
    *number = (uint32_t)wide;
    return true;
}

static bool read_shape(const json_t *root, map_t *map, problem_t *problem)
{
    if (!json_is_array(json_object_get(root, "layers"))) {
        return FAIL(problem, STATUS_BAD_INPUT, "it has no layers, so it is not a Tiled map");
    }
    if (json_is_true(json_object_get(root, "infinite"))) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "the map is infinite; turn that off in Tiled's map properties");
    }
    bytes_t orientation = json_to_text(json_object_get(root, "orientation"));
    if (orientation.size && !bytes_equal_text(orientation, "orthogonal")) {
        return FAIL(problem, STATUS_BAD_INPUT, "its orientation is %.*s, but must be orthogonal",
                    BYTES_ARGS(orientation));
    }
    uint32_t width;
    uint32_t height;
    if (!read_number(json_object_get(root, "width"), "width", 1, MAP_LARGEST_SIDE, &width,
                     problem) ||
        !read_number(json_object_get(root, "height"), "height", 1, MAP_LARGEST_SIDE, &height,
                     problem)) {
        return false;
    }
    map_init(map, width, height);
    return true;
}

typedef bool cell_reader_t(map_t *map, uint32_t cell, const typed_tile_t *tile, problem_t *problem);

static bool read_terrain(map_t *map, uint32_t cell, const typed_tile_t *tile, problem_t *problem)
{
    if (!tile) {
        return FAIL(problem, STATUS_BAD_INPUT, "the cell is empty; fill it with floor or wall");
    }
    if (tile->meaning == TILE_VOID || tile->meaning > TILE_WALL) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "the tile's type is '%s', but must be Terrain.Floor, Terrain.OpenDoor, "
                    "Terrain.ClosedDoor or Terrain.Wall",
                    tile->type);
    }
    map->tiles[cell] = tile->meaning;
    return true;
}

static bool read_marker(map_t *map, uint32_t cell, const typed_tile_t *tile, problem_t *problem)
{
    if (tile && tile->meaning == MEANING_SPAWN_POINT) {
        ARRAY_PUSH(&map->spawns, cell);
        return true;
    }
    return !tile || tile->meaning == MEANING_TOMBSTONE ||
           FAIL(problem, STATUS_BAD_INPUT,
                "the tile's type is '%s', but must be Meta.SpawnPoint or Meta.Tombstone",
                tile->type);
}

static bool read_layer(const json_t *root, const char *name, tilesets_t *tilesets,
                       cell_reader_t *read_cell, map_t *map, problem_t *problem)
{
    size_t count = map_cell_count(map);
    uint32_t *gids = alloc_zeroed(count, sizeof *gids);
    bool ok = layer_read(root, name, gids, count, problem);
    for (uint32_t cell = 0; ok && cell < count; cell++) {
        const typed_tile_t *tile = gids[cell] ? tilesets_find(tilesets, gids[cell], problem) : NULL;
        ok = (tile || !gids[cell]) && read_cell(map, cell, tile, problem);
        if (!ok) {
            problem_add_context(problem, "layer '%s' at (%" PRIu32 ", %" PRIu32 ")", name,
                                cell % map->width, cell / map->width);
        }
    }
    free(gids);
    return ok;
}

static const json_t *find_property(const json_t *root, const char *name)
{
    const json_t *properties = json_object_get(root, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i);
        if (text_is_word(text_trimmed(json_to_text(json_object_get(property, "name"))), name)) {
            return json_object_get(property, "value");
        }
    }
    /* Before Tiled 1.2, they were the members of an object. */
    return json_object_get(properties, name);
}

static bool read_property(const json_t *root, const char *name, uint32_t least, uint32_t most,
                          uint32_t *number, problem_t *problem)
{
    const json_t *value = find_property(root, name);
    return !value || read_number(value, name, least, most, number, problem);
}

static bool read_properties(const json_t *root, map_t *map, problem_t *problem)
{
    uint32_t spawn_count = (uint32_t)map->spawns.count;
    if (!spawn_count) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "it has no spawn point; put a Meta.SpawnPoint tile in the layer 'metadata'");
    }
    map->is_dark = json_is_true(find_property(root, "isDark"));
    map->radius = MAP_DEFAULT_RADIUS;
    map->least_bots = 1;
    map->most_bots = spawn_count;
    if (!read_property(root, "viewRadius", 1, ARENA_LARGEST_RADIUS, &map->radius, problem) ||
        !read_property(root, "maxPlayers", 1, INT32_MAX, &map->most_bots, problem) ||
        !read_property(root, "minPlayers", 0, INT32_MAX, &map->least_bots, problem)) {
        return false;
    }
    map->most_bots = map->most_bots < spawn_count ? map->most_bots : spawn_count;
    map->least_bots = map->least_bots ? map->least_bots : 1;
    return map->least_bots <= map->most_bots ||
           FAIL(problem, STATUS_BAD_INPUT,
                "its minPlayers is %" PRIu32 ", but its spawn points and maxPlayers allow %" PRIu32,
                map->least_bots, map->most_bots);
}

bool tiled_parse_map(bytes_t file, const char *folder, map_t *map, problem_t *problem)
{
    bytes_t text = text_trimmed(text_without_mark(file));
    if (text.size && text.data[0] == '<') {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "it is XML; in Tiled, save the map as JSON (.tmj) instead of .tmx");
    }
    json_t *root = json_from_bytes(text_without_mark(file), problem);
    tilesets_t tilesets = {0};
    bool ok = root && read_shape(root, map, problem) &&
              tilesets_read(&tilesets, root, folder, problem) &&
              read_layer(root, "terrain", &tilesets, read_terrain, map, problem) &&
              read_layer(root, "metadata", &tilesets, read_marker, map, problem) &&
              read_properties(root, map, problem);
    tilesets_free(&tilesets);
    json_decref(root);
    return ok;
}

bool tiled_read_map(const char *path, map_t *map, problem_t *problem)
{
    buffer_t file = {0};
    char *folder = path_folder(path);
    bool ok = os_read_file(path, TILED_FILE_LIMIT, &file, problem);
    if (ok && !tiled_parse_map(buffer_bytes(&file), folder, map, problem)) {
        problem_add_context(problem, "%s", path);
        ok = false;
    }
    free(folder);
    buffer_free(&file);
    return ok;
}

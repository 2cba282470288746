#include "consoles/arena/tiled/tileset.h"

#include <expat.h>
#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"
#include "consoles/arena/tiled/tiled.h"

enum { TILESET_LIMIT = 256 };

static const struct {
    const char *family;
    const char *name;
} known_types[MEANING_NONE] = {
    [TILE_VOID] = {"Terrain", "Void"},           [TILE_FLOOR] = {"Terrain", "Floor"},
    [TILE_OPEN_DOOR] = {"Terrain", "OpenDoor"},  [TILE_CLOSED_DOOR] = {"Terrain", "ClosedDoor"},
    [TILE_WALL] = {"Terrain", "Wall"},           [MEANING_SPAWN_POINT] = {"Meta", "SpawnPoint"},
    [MEANING_TOMBSTONE] = {"Meta", "Tombstone"},
};

/* False for an unknown name in a known family. */
static bool interpret(bytes_t type, uint8_t *meaning)
{
    *meaning = MEANING_NONE;
    bytes_t family;
    bytes_t name;
    if (!text_split(type, '.', &family, &name)) {
        return true;
    }
    bool is_in_family = false;
    for (size_t i = 0; i < COUNT_OF(known_types); i++) {
        if (bytes_equal_text(family, known_types[i].family)) {
            is_in_family = true;
            *meaning = text_is_word(name, known_types[i].name) ? (uint8_t)i : *meaning;
        }
    }
    return !is_in_family || *meaning != MEANING_NONE;
}

/* Tiled 1.9 wrote `class` where other releases write `type`. The ID is negative if it is bad. */
static bool add_tile(tileset_t *tileset, int64_t id, bytes_t type, bytes_t class,
                     problem_t *problem)
{
    type = text_trimmed(type.size ? type : class);
    if (id < 0 || id > UINT32_MAX) {
        return FAIL(problem, STATUS_BAD_INPUT, "one of its tiles has no usable id");
    }
    uint8_t meaning;
    if (!interpret(type, &meaning)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "tile %" PRId64 " has the unknown type '%.*s'; the types are Terrain.Floor, "
                    "Terrain.OpenDoor, Terrain.ClosedDoor, Terrain.Wall, Meta.SpawnPoint and "
                    "Meta.Tombstone",
                    id, BYTES_ARGS(type));
    }
    if (type.size) {
        ARRAY_PUSH(&tileset->tiles,
                   (typed_tile_t){(uint32_t)id, meaning, alloc_format("%.*s", BYTES_ARGS(type))});
    }
    return true;
}

static bool add_json_tiles(tileset_t *tileset, const json_t *description, problem_t *problem)
{
    const json_t *tiles = json_object_get(description, "tiles");
    if (tiles && !json_is_array(tiles)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "its tiles are not an array; save it with Tiled 1.2 or later");
    }
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        const json_t *tile = json_array_get(tiles, i);
        int64_t id;
        if (!add_tile(tileset, json_to_i64(json_object_get(tile, "id"), &id) ? id : -1,
                      json_to_text(json_object_get(tile, "type")),
                      json_to_text(json_object_get(tile, "class")), problem)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    XML_Parser parser;
    tileset_t *tileset;
    problem_t *problem;
    unsigned depth;
    bool ok;
} xml_reader_t;

static bytes_t attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2) {
        if (!strcmp(*attributes, name)) {
            return bytes_of_text(attributes[1]);
        }
    }
    return (bytes_t){0};
}

static void open_element(void *context, const char *name, const char **attributes)
{
    xml_reader_t *reader = context;
    if (++reader->depth > JSON_DEPTH_LIMIT) {
        reader->ok = FAIL(reader->problem, STATUS_BAD_INPUT,
                          "its nesting is deeper than the limit of %d", JSON_DEPTH_LIMIT);
    } else if (reader->depth == 2 && !strcmp(name, "tile")) {
        int64_t id;
        reader->ok = add_tile(
            reader->tileset, text_to_i64(attribute(attributes, "id"), &id) ? id : -1,
            attribute(attributes, "type"), attribute(attributes, "class"), reader->problem);
    }
    if (!reader->ok) {
        XML_StopParser(reader->parser, XML_FALSE);
    }
}

static void close_element(void *context, const char *name)
{
    (void)name;
    xml_reader_t *reader = context;
    reader->depth--;
}

static bool add_xml_tiles(tileset_t *tileset, bytes_t file, problem_t *problem)
{
    xml_reader_t reader = {XML_ParserCreate(NULL), tileset, problem, 0, true};
    if (!reader.parser) {
        alloc_failed("memory for an XML parser");
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, open_element, close_element);
    if (XML_Parse(reader.parser, (const char *)file.data, (int)file.size, true) != XML_STATUS_OK &&
        reader.ok) {
        reader.ok = FAIL(problem, STATUS_BAD_INPUT, "not valid XML: %s on line %lu",
                         XML_ErrorString(XML_GetErrorCode(reader.parser)),
                         (unsigned long)XML_GetCurrentLineNumber(reader.parser));
    }
    XML_ParserFree(reader.parser);
    return reader.ok;
}

static bool add_external_tiles(tileset_t *tileset, const char *path, problem_t *problem)
{
    buffer_t file = {0};
    bool ok = os_read_file(path, TILED_FILE_LIMIT, &file, problem);
    if (ok && (path_has_extension(path, "tsx") || path_has_extension(path, "xml"))) {
        ok = add_xml_tiles(tileset, buffer_bytes(&file), problem);
    } else if (ok) {
        json_t *description = json_from_bytes(text_without_mark(buffer_bytes(&file)), problem);
        ok = description && add_json_tiles(tileset, description, problem);
        json_decref(description);
    }
    buffer_free(&file);
    return ok;
}

static int compare_ids(const void *left, const void *right)
{
    uint32_t one = ((const typed_tile_t *)left)->id;
    uint32_t other = ((const typed_tile_t *)right)->id;
    return (one > other) - (one < other);
}

/* Follows the adding of a tileset's tiles, and passes on whether that succeeded. */
static bool finish_tileset(tileset_t *tileset, bool ok, problem_t *problem)
{
    typed_tile_t *tiles = tileset->tiles.items;
    if (tileset->tiles.count) {
        qsort(tiles, tileset->tiles.count, sizeof *tiles, compare_ids);
    }
    for (size_t i = 1; ok && i < tileset->tiles.count; i++) {
        ok = tiles[i].id != tiles[i - 1].id ||
             FAIL(problem, STATUS_BAD_INPUT, "it lists tile %" PRIu32 " twice", tiles[i].id);
    }
    if (!ok) {
        problem_add_context(problem, "tileset '%s'", tileset->name);
    }
    return ok;
}

static bool add_tileset(tilesets_t *tilesets, const json_t *description, const char *folder,
                        problem_t *problem)
{
    bytes_t source = json_to_text(json_object_get(description, "source"));
    bytes_t name = source.size ? source : json_to_text(json_object_get(description, "name"));
    ARRAY_PUSH(tilesets, (tileset_t){.name = alloc_format("%.*s", BYTES_ARGS(name))});
    tileset_t *tileset = &tilesets->items[tilesets->count - 1];
    int64_t first_gid;
    if (!json_to_i64(json_object_get(description, "firstgid"), &first_gid) || first_gid < 1 ||
        first_gid > UINT32_MAX) {
        return FAIL(problem, STATUS_BAD_INPUT, "tileset '%s' has no usable firstgid",
                    tileset->name);
    }
    tileset->first_gid = (uint32_t)first_gid;
    if (source.size) {
        tileset->unread_path = path_from(folder, tileset->name);
        return true;
    }
    return finish_tileset(tileset, add_json_tiles(tileset, description, problem), problem);
}

bool tilesets_read(tilesets_t *tilesets, const json_t *map, const char *folder, problem_t *problem)
{
    const json_t *list = json_object_get(map, "tilesets");
    if (!json_array_size(list) || json_array_size(list) > TILESET_LIMIT) {
        return FAIL(problem, STATUS_BAD_INPUT, "it has %zu tilesets, but must have from 1 to %d",
                    json_array_size(list), TILESET_LIMIT);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!add_tileset(tilesets, json_array_get(list, i), folder, problem)) {
            return false;
        }
    }
    return true;
}

static bool read_if_external(tileset_t *tileset, problem_t *problem)
{
    char *path = tileset->unread_path;
    tileset->unread_path = NULL;
    bool ok = !path || finish_tileset(tileset, add_external_tiles(tileset, path, problem), problem);
    free(path);
    return ok;
}

const typed_tile_t *tilesets_find(tilesets_t *tilesets, uint32_t gid, problem_t *problem)
{
    tileset_t *owner = NULL;
    for (size_t i = 0; i < tilesets->count; i++) {
        tileset_t *tileset = &tilesets->items[i];
        if (tileset->first_gid <= gid && (!owner || tileset->first_gid >= owner->first_gid)) {
            owner = tileset;
        }
    }
    if (!owner) {
        problem_set(problem, STATUS_BAD_INPUT, "no tileset has the tile %" PRIu32, gid);
        return NULL;
    }
    if (!read_if_external(owner, problem)) {
        return NULL;
    }
    typed_tile_t wanted = {.id = gid - owner->first_gid};
    const typed_tile_t *tile =
        owner->tiles.count
            ? bsearch(&wanted, owner->tiles.items, owner->tiles.count, sizeof wanted, compare_ids)
            : NULL;
    if (!tile) {
        problem_set(problem, STATUS_BAD_INPUT,
                    "tile %" PRIu32 " of tileset '%s' has no type or class", wanted.id,
                    owner->name);
    }
    return tile;
}

void tilesets_free(tilesets_t *tilesets)
{
    for (size_t i = 0; i < tilesets->count; i++) {
        tileset_t *tileset = &tilesets->items[i];
        for (size_t j = 0; j < tileset->tiles.count; j++) {
            free(tileset->tiles.items[j].type);
        }
        free(tileset->tiles.items);
        free(tileset->name);
        free(tileset->unread_path);
    }
    free(tilesets->items);
}

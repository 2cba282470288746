#include "consoles/arena/tiled/layer.h"

#include <b64/cdecode.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/alloc.h"
#include "base/text.h"

enum { GID_MASK = 0x0FFFFFFF, ZLIB_OR_GZIP = MAX_WBITS + 32 };

/* Returns how many have the name. */
static size_t find_layers(const json_t *group, const char *name, const json_t **found)
{
    size_t count = 0;
    const json_t *layers = json_object_get(group, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        if (json_object_get(layer, "layers")) {
            count += find_layers(layer, name, found);
        } else if (text_is_word(text_trimmed(json_to_text(json_object_get(layer, "name"))), name)) {
            *found = layer;
            count++;
        }
    }
    return count;
}

static bool read_array(const json_t *data, uint32_t *gids, size_t count, problem_t *problem)
{
    if (json_array_size(data) != count) {
        return FAIL(problem, STATUS_BAD_INPUT, "it has %zu cells, but the map has %zu",
                    json_array_size(data), count);
    }
    for (size_t i = 0; i < count; i++) {
        int64_t gid;
        /* Some tools write the flip bits as a sign. */
        if (!json_to_i64(json_array_get(data, i), &gid) || gid < INT32_MIN || gid > UINT32_MAX) {
            return FAIL(problem, STATUS_BAD_INPUT, "item %zu of its data is not a tile's ID", i);
        }
        gids[i] = (uint32_t)gid;
    }
    return true;
}

/* Each of these is true only if the data fills the room exactly. */

static bool copy_exactly(bytes_t data, void *room, size_t size)
{
    return data.size == size && memcpy(room, data.data, size);
}

static bool inflate_exactly(bytes_t data, void *room, size_t size)
{
    z_stream stream = {.next_in = data.data,
                       .avail_in = (uInt)data.size,
                       .next_out = room,
                       .avail_out = (uInt)size};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) {
        alloc_failed("memory for a map's layer");
    }
    bool ok = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
    inflateEnd(&stream);
    return ok;
}

static bool unzstd_exactly(bytes_t data, void *room, size_t size)
{
    return ZSTD_decompress(room, size, data.data, data.size) == size;
}

static bool read_base64(bytes_t text, bytes_t compression, uint32_t *gids, size_t count,
                        problem_t *problem)
{
    bool is_deflated =
        bytes_equal_text(compression, "zlib") || bytes_equal_text(compression, "gzip");
    if (compression.size && !is_deflated && !bytes_equal_text(compression, "zstd")) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "its compression is '%.*s'; save it with zlib, gzip, zstd or none",
                    BYTES_ARGS(compression));
    }
    char *decoded = alloc_zeroed(text.size + 1, 1);
    base64_decodestate state;
    base64_init_decodestate(&state);
    int size = base64_decode_block((const char *)text.data, (int)text.size, decoded, &state);
    bytes_t data = {(const uint8_t *)decoded, (size_t)size};
    bool ok = is_deflated        ? inflate_exactly(data, gids, count * sizeof *gids)
              : compression.size ? unzstd_exactly(data, gids, count * sizeof *gids)
                                 : copy_exactly(data, gids, count * sizeof *gids);
    free(decoded);
    return ok || FAIL(problem, STATUS_BAD_INPUT,
                      "its base64%s%.*s data is damaged, or does not hold the map's %zu cells",
                      compression.size ? " " : "", BYTES_ARGS(compression), count);
}

static bool read_data(const json_t *layer, uint32_t *gids, size_t count, problem_t *problem)
{
    bytes_t type = json_to_text(json_object_get(layer, "type"));
    if (type.size && !bytes_equal_text(type, "tilelayer")) {
        return FAIL(problem, STATUS_BAD_INPUT, "its type is '%.*s', but it must be a tile layer",
                    BYTES_ARGS(type));
    }
    const json_t *data = json_object_get(layer, "data");
    if (json_is_array(data)) {
        return read_array(data, gids, count, problem);
    }
    if (!json_is_string(data)) {
        return FAIL(problem, STATUS_BAD_INPUT, "it has no data");
    }
    bytes_t encoding = json_to_text(json_object_get(layer, "encoding"));
    if (!bytes_equal_text(encoding, "base64")) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "its data is text, but its encoding is '%.*s' and not base64",
                    BYTES_ARGS(encoding));
    }
    return read_base64(json_to_text(data), json_to_text(json_object_get(layer, "compression")),
                       gids, count, problem);
}

bool layer_read(const json_t *map, const char *name, uint32_t *gids, size_t count,
                problem_t *problem)
{
    const json_t *layer = NULL;
    size_t found = find_layers(map, name, &layer);
    if (found != 1) {
        return FAIL(problem, STATUS_BAD_INPUT, "it needs one tile layer named '%s', but has %zu",
                    name, found);
    }
    if (!read_data(layer, gids, count, problem)) {
        problem_add_context(problem, "layer '%s'", name);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        gids[i] &= GID_MASK;
    }
    return true;
}

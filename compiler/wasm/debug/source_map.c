#include "wasm/debug/source_map.h"

#include "base/text.h"

enum { OFFSET, SOURCE, LINE, COLUMN, NAME, FIELD_COUNT };

/* Five bits to a base-64 digit, the lowest first, and the very lowest is the sign. */
static bool take_difference(bytes_t *text, int64_t *difference)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int64_t bits = 0;
    for (unsigned shift = 0; text->size && shift < 35; shift += 5) {
        const char *digit = memchr(digits, text->data[0], sizeof digits - 1);
        if (!digit) {
            return false;
        }
        *text = (bytes_t){text->data + 1, text->size - 1};
        bits |= (int64_t)((digit - digits) & 31) << shift;
        if (digit - digits < 32) {
            *difference = bits & 1 ? -(bits >> 1) : bits >> 1;
            return true;
        }
    }
    return false;
}

/* Each field of a segment is added to that of the one before. */
static bool add_segment(source_map_t *map, bytes_t segment, int64_t *fields)
{
    int64_t offset_before = fields[OFFSET];
    size_t count = 0;
    for (int64_t difference; segment.size; count++) {
        if (count == FIELD_COUNT || !take_difference(&segment, &difference)) {
            return false;
        }
        fields[count] += difference;
        if (fields[count] < 0 || fields[count] >= INT32_MAX) {
            return false;
        }
    }
    source_mapping_t mapping = {.offset = (uint32_t)fields[OFFSET]};
    if (count > COLUMN) {
        mapping = (source_mapping_t){mapping.offset, (uint32_t)fields[SOURCE],
                                     (uint32_t)fields[LINE] + 1, (uint32_t)fields[COLUMN] + 1};
    }
    if (count) {
        ARRAY_PUSH(&map->mappings, mapping);
    }
    return fields[OFFSET] >= offset_before;
}

bool source_map_parse(source_map_t *map, bytes_t text, problem_t *problem)
{
    *map = (source_map_t){.json = json_from_bytes(text, problem)};
    if (!map->json) {
        return false;
    }
    const json_t *mappings = json_object_get(map->json, "mappings");
    bytes_t rest = json_to_text(mappings);
    int64_t fields[FIELD_COUNT] = {0};
    bool ok = json_is_string(mappings);
    while (ok && rest.size) {
        bytes_t segment = rest;
        if (!text_split(rest, ',', &segment, &rest)) {
            rest.size = 0;
        }
        ok = add_segment(map, segment, fields);
    }
    return ok ||
           FAIL(problem, STATUS_BAD_INPUT, "it is not the source map of a WebAssembly module");
}

void source_map_free(source_map_t *map)
{
    json_decref(map->json);
    free(map->mappings.items);
    *map = (source_map_t){0};
}

const source_mapping_t *source_map_find(const source_map_t *map, uint32_t offset)
{
    size_t low = 0;
    for (size_t high = map->mappings.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (map->mappings.items[middle].offset <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low ? &map->mappings.items[low - 1] : NULL;
}

bytes_t source_map_file_name(const source_map_t *map, uint32_t source)
{
    return json_to_text(json_array_get(json_object_get(map->json, "sources"), source));
}

bytes_t source_map_file_text(const source_map_t *map, uint32_t source)
{
    return json_to_text(json_array_get(json_object_get(map->json, "sourcesContent"), source));
}

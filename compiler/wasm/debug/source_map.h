/* A source map, as AssemblyScript and Emscripten write one: its columns are offsets in a module. */
#pragma once

#include "base/alloc.h"
#include "base/json.h"

typedef struct {
    uint32_t offset;
    uint32_t source;
    uint32_t line; /* from 1, as the column is; 0 for code that has no place */
    uint32_t column;
} source_mapping_t;

/* Empty when zeroed. */
typedef struct {
    json_t *json;
    ARRAY_OF(source_mapping_t) mappings; /* by rising offset */
} source_map_t;

/* Free the map even after a failure. */
MUST_USE bool source_map_parse(source_map_t *map, bytes_t text, problem_t *problem);
void source_map_free(source_map_t *map);

/* The last mapping at or before the offset; or NULL. */
const source_mapping_t *source_map_find(const source_map_t *map, uint32_t offset);
bytes_t source_map_file_name(const source_map_t *map, uint32_t source);
/* Empty unless the map holds that file's text. */
bytes_t source_map_file_text(const source_map_t *map, uint32_t source);

/* From a module's code to the source that it was compiled from. */
#pragma once

#include "system/cache.h"
#include "wasm/debug/source_map.h"
#include "wasm/module.h"

/* An instruction. */
typedef struct {
    uint32_t function; /* by the module's own index */
    uint32_t offset;   /* from the start of its body */
} code_site_t;

/* Its strings last as long as the locator, which has one copy of each. */
typedef struct {
    const char *function; /* NULL where the debug information does not say */
    const char *file;
    uint32_t line; /* 0 for code that the compiler made up */
    uint32_t column;
} source_place_t;

/* The innermost first: each but the last was inlined into the next. Empty if nothing is known. */
typedef ARRAY_OF(source_place_t) source_places_t;

typedef struct {
    const module_t *module;
    const cache_t *cache;
    char *copy; /* for LLVM to read, since the file may be text, or may have changed; or NULL */
    source_map_t map;
    name_set_t strings;
    problem_t hindrance; /* if it has a status, why no place will be found */
} locator_t;

/* It uses the module's DWARF, or else the source map that belongs to the file at `path`. */
void locator_open(locator_t *locator, const module_t *module, const char *path,
                  const cache_t *cache);
void locator_close(locator_t *locator);

/* One list for each site. */
source_places_t *locator_find(locator_t *locator, const code_site_t *sites, size_t count);
void source_places_free(source_places_t *lists, size_t count);

/* As disassemblers and browsers count. */
uint32_t locator_file_offset(const locator_t *locator, code_site_t site);
/* Appends that line of the source, if the file is at hand. */
void locator_add_source_line(const locator_t *locator, const source_place_t *place, buffer_t *text);

/* An archive that a player unpacks and runs. */
#pragma once

#include "pipeline.h"

typedef struct {
    const char *name; /* of the archive's one folder, and of the executable in it */
    const built_game_t *game;
    const toolchain_t *toolchain;
    const char *link_map;      /* a path */
    const char *icon;          /* a path, or NULL */
    bytes_t introduction;      /* the author's words for the README */
    const strings_t *licences; /* the paths of the game's own */
    bool has_window;
    bool has_tools;
} package_t;

/* The same package gives the same bytes. After a failure, an earlier output is untouched. */
MUST_USE bool package_write(const package_t *package, const char *output, cache_t *cache,
                            problem_t *problem);

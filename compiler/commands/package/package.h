/* The folder that a player unpacks and runs. */
#pragma once

#include "pipeline.h"

typedef struct {
    const char *name; /* of the folder, and of the executable in it */
    const built_game_t *game;
    const toolchain_t *toolchain;
    const char *link_map;      /* a path */
    const char *icon;          /* a path, or NULL */
    bytes_t introduction;      /* the author's words for the README */
    const strings_t *licences; /* the paths of the game's own */
    bool has_window;
    bool has_tools;
} package_t;

/* The name of the game's file, less its suffix. Hosts look for a page in index.html. */
const char *package_game_stem(const char *name, const target_t *target);

/* Makes the folder. The same package gives the same bytes. */
MUST_USE bool package_lay_out(const package_t *package, const char *folder, problem_t *problem);

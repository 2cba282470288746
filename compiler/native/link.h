/* The last stage: objects and the runtime become an executable. */
#pragma once

#include "native/toolchain.h"

typedef struct {
    strings_t objects;
    bool has_window;       /* without it, no SDL is linked */
    bool is_packaged;      /* stripped, reproducible, and finding shared libraries beside itself */
    bool collects_profile; /* the objects were compiled to record a profile */
} link_request_t;

MUST_USE bool link_game(const toolchain_t *toolchain, const link_request_t *request,
                        const char *output, problem_t *problem);

/* Adds the paths of the shared libraries that a game needs beside glibc. */
void link_list_shared_libraries(const toolchain_t *toolchain, bool has_window, strings_t *paths);

/* The last stage: objects and the runtime become an executable or a shared library. */
#pragma once

#include "native/toolchain.h"

typedef enum { FORM_EXECUTABLE, FORM_LIBRARY, FORM_LIBRETRO } game_form_t;

typedef struct {
    strings_t objects;
    game_form_t form;
    bool has_window;       /* without it, no SDL is linked */
    bool is_packaged;      /* stripped, reproducible, and finding shared libraries beside itself */
    bool collects_profile; /* the objects were compiled to record a profile */
    bool suits_old_glibc;  /* the objects use nothing that came after the oldest glibc */
    const char *map;       /* where the linker lists what it kept; or NULL */
} link_request_t;

MUST_USE bool link_game(const toolchain_t *toolchain, const link_request_t *request,
                        const char *output, problem_t *problem);

/* Whether the runtime has all that the form needs. */
MUST_USE bool link_check_form(const toolchain_t *toolchain, game_form_t form, problem_t *problem);

/* The folder of the old glibc that games are linked against, or NULL. The caller frees it. */
char *link_find_old_glibc(const toolchain_t *toolchain);

/* Adds the paths of the shared libraries that a game needs beside glibc. */
void link_list_shared_libraries(const toolchain_t *toolchain, bool has_window, strings_t *paths);

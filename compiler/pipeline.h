/* A build from end to end: read, check, lower, translate, compile, link. */
#pragma once

#include "game/design.h"
#include "native/compile.h"
#include "native/link.h"

typedef struct {
    game_form_t form;
    bool has_window;
    bool has_tools;        /* the development tools: scripts, screenshots, snapshots, --serve */
    bool is_packaged;      /* see link.h; also, the calls of development classes do nothing */
    bool is_quick;         /* favour the time to build over the speed of the game */
    bool is_quiet;         /* its warnings have been given by another build */
    bool may_lack_profile; /* if none can be made, it warns and goes on */
    bool measures_coverage;
    bool explores;           /* it is the search build of `cartc explore` */
    debug_level_t debugging; /* the least; -g asks for more */
    const char *output;   /* that the caller will write, if any: it must not be among the sources */
    const char *link_map; /* where the linker is to list what it kept; or NULL */
} build_kind_t;

typedef struct {
    char *executable; /* or the library; it stays until the cache is closed */
    const console_t *console;
    char *title;
    char *id;
    cart_identity_t identity;
    design_t design; /* which points into the options */
} built_game_t;

/* Prints warnings, and its stage on a terminal. The mistakes in a cart, of which there may be
 * many, are printed too; the problem then sums them up. */
MUST_USE bool pipeline_build(const build_options_t *options, build_kind_t kind, cache_t *cache,
                             built_game_t *game, problem_t *problem);
void built_game_free(built_game_t *game);

/* Only reads and checks. */
MUST_USE bool pipeline_check(const build_options_t *options, cache_t *cache,
                             const console_t **console, problem_t *problem);

/* Checks and compiles the one input into the cache, where a later build that has it as a seat
 * finds it. A fault of the input, passing a limit included, is status 2. Its mistakes are not
 * printed: the problem holds them all. */
MUST_USE bool pipeline_compile_seat(const build_options_t *options, compile_limits_t limits,
                                    cache_t *cache, problem_t *problem);

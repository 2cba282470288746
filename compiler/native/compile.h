/* Runs wasm2c and the C compiler over all the parts of a game, on every core, through the cache. */
#pragma once

#include "game/build_options.h"
#include "generate/generated_source.h"
#include "generate/plan.h"
#include "native/progress.h"
#include "native/toolchain.h"

/* For strangers' code. 0 is no limit. */
typedef struct {
    int64_t time_ns;
    uint64_t memory;
} compile_limits_t;

typedef struct {
    const toolchain_t *toolchain;
    cache_t *cache;
    progress_t *progress;
    unsigned optimisation;
    compile_limits_t limits;
    const char *emit_folder;        /* gets a copy of the C; or NULL */
    const build_options_t *sources; /* files that no copy may overwrite; or NULL */
    strings_t profile_flags;        /* for guest code. Objects made with any are not cached */
} compile_settings_t;

/* Adds the path of each object. `extra` may be NULL. Passing a limit is status 2. */
MUST_USE bool compile_guests(const compile_settings_t *settings, const plan_t *plans, size_t count,
                             const generated_source_t *extra, strings_t *objects,
                             problem_t *problem);

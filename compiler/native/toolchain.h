/* The programs and libraries that a build uses, wherever cartc is installed. */
#pragma once

#include "native/targets.h"
#include "system/c_compiler.h"

typedef struct {
    const target_t *target;
    c_compiler_t cc; /* aimed at the target */
    char *wasm2c;
    char *runtime_folder; /* the libraries for the target */
    digest_t identity;    /* changes with cartc, its runtime, the target or either tool */
    /* All that an object depends on beside its source: the two tools, the target, the flags and
     * the contents of the runtime's headers. It outlives a rebuild of cartc or the runtime. */
    digest_t compile_identity;
} toolchain_t;

/* `cc` and `target_name` may be NULL. With a warm cache it starts no program. A missing tool is
 * status 4, and the message says how to get it. */
MUST_USE bool toolchain_find(toolchain_t *toolchain, const char *cc, const char *target_name,
                             cache_t *cache, problem_t *problem);
void toolchain_free(toolchain_t *toolchain);

/* The path of one of the target's own tools, such as "gcc"; or NULL, with status 4. */
char *toolchain_find_cross_tool(const target_t *target, const char *tool, problem_t *problem);

/* For `cartc --version`. */
void toolchain_print_version(void);

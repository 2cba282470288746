/* The programs and libraries that a build uses, wherever cartc is installed. */
#pragma once

#include "base/alloc.h"
#include "base/os_process.h"
#include "native/cache.h"

#define WABT_VERSION(major, minor, patch) ((major)*1000000u + (minor)*1000u + (patch))

typedef struct {
    char *cc; /* absolute paths, all three */
    char *wasm2c;
    char *runtime_folder; /* the libraries for the target */
    const char *target;   /* always a full triple */
    char *simde_header;   /* NULL unless SIMDe sits beside wasm2c */
    bool is_clang;
    bool is_cross;
    bool targets_x86;
    unsigned wabt_version;
    strings_t compile_flags; /* the target, and the runtime's headers */
    digest_t identity;       /* changes with cartc, its runtime, the target or either tool */
    /* All that an object depends on beside its source: the two tools, the target, the flags and
     * the contents of the runtime's headers. It outlives a rebuild of cartc or the runtime. */
    digest_t compile_identity;
} toolchain_t;

/* `cc` and `target_name` may be NULL. With a warm cache it starts no program. A missing tool is
 * status 4, and the message says how to get it. */
MUST_USE bool toolchain_find(toolchain_t *toolchain, const char *cc, const char *target_name,
                             cache_t *cache, problem_t *problem);
void toolchain_free(toolchain_t *toolchain);

/* The path of a WABT program such as wat2wasm, from the same release as wasm2c; or NULL. */
char *toolchain_find_wabt_program(const char *name, problem_t *problem);

/* A tool's failure is status 4, with the start of what it said. */
MUST_USE bool toolchain_accept_result(const char *tool, const os_result_t *result,
                                      problem_t *problem);

/* Runs a tool, and judges it so. */
MUST_USE bool toolchain_run(const strings_t *argv, problem_t *problem);

/* The same for a path, or a name on PATH, that `debian_package` provides. The arguments end with
 * NULL. What it prints is appended to `output`, unless that is NULL. */
MUST_USE bool toolchain_run_utility(const char *name, const char *debian_package,
                                    const char *const *arguments, buffer_t *output,
                                    problem_t *problem);

/* For `cartc --version`. */
void toolchain_print_version(void);

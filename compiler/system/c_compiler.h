/* A C compiler, set up to find the runtime's headers. */
#pragma once

#include "system/tools.h"

typedef struct {
    char *path;
    bool is_clang;
    buffer_t macros; /* that it defines by itself */
    strings_t flags;
    digest_t identity; /* changes with the compiler, the flags or the contents of the headers */
} c_compiler_t;

/* The path of the one that compiles for this machine, or NULL. The caller frees it. */
char *c_compiler_find_native(problem_t *problem);

/* Takes the path, which is NULL if the problem says why. With a warm cache it starts no program.
 * Close it even after a failure. */
MUST_USE bool c_compiler_open(c_compiler_t *cc, char *path, cache_t *cache, problem_t *problem);
void c_compiler_close(c_compiler_t *cc);

bool c_compiler_defines(const c_compiler_t *cc, const char *macro);
PRINTF_LIKE(2, 3) void c_compiler_add_flag(c_compiler_t *cc, const char *format, ...);

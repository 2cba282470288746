/* One file given to --host, and what the C compiler makes of it. */
#pragma once

#include "system/c_compiler.h"

typedef struct {
    char *path;
    bool is_cpp;
    strings_t files; /* it, and the author's own headers */
    digest_t digest; /* of their text, whatever their paths and line endings */
    buffer_t code;   /* preprocessed, but with its declarations as written */
    digest_t key;    /* for the cache: all of the above */
} host_source_t;

MUST_USE bool host_source_read(host_source_t *source, const char *path, const c_compiler_t *native,
                               problem_t *problem);
void host_source_free(host_source_t *source);

/* Runs the compiler on the file with further arguments, which end with NULL, and prints what it
 * says. Its refusal is status 2, and `output` still gets what it wrote. */
MUST_USE bool host_source_run_cc(const host_source_t *source, const c_compiler_t *cc,
                                 const char *const *arguments, buffer_t *output,
                                 problem_t *problem);

/* The path of the file's object in the cache, or NULL. */
char *host_source_compile(const host_source_t *source, const c_compiler_t *cc, cache_t *cache,
                          problem_t *problem);

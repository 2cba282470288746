/* The classes that an author declares in the C and C++ files given to --host. */
#pragma once

#include "api/table.h"
#include "system/c_compiler.h"

/* Empty when zeroed. */
typedef struct {
    ARRAY_OF(const api_class_t *) classes; /* by name; as data only, with no hooks */
    digest_t digest;   /* of the author's source, for the cart's identity; no path goes into it */
    strings_t sources; /* the files, and the author's own headers that they include */
    struct host_storage *storage;
} host_files_t;

/* Compiles the files for this machine to learn their tables, and checks the declarations. Free
 * the result even after a failure. */
MUST_USE bool host_files_read(host_files_t *hosts, const strings_t *paths, cache_t *cache,
                              problem_t *problem);

/* The same for `sources` alone. After a failure it has added those that it found. */
MUST_USE bool host_files_list(const strings_t *paths, cache_t *cache, strings_t *sources,
                              problem_t *problem);

/* Adds the objects to link into a game, then the linker's arguments for the libraries that they
 * need. The name of an object changes whenever its contents do. */
MUST_USE bool host_files_compile(const host_files_t *hosts, const c_compiler_t *cc, cache_t *cache,
                                 strings_t *objects, problem_t *problem);

/* The same for a web page, which can hold only C that needs no other library. A failure names the
 * classes. */
MUST_USE bool host_files_compile_for_web(const host_files_t *hosts, const c_compiler_t *cc,
                                         cache_t *cache, strings_t *objects, problem_t *problem);
/* Puts a failure to link a page down to the classes, if there are any. */
void host_files_blame_for_web(const host_files_t *hosts, problem_t *problem);

void host_files_free(host_files_t *hosts);

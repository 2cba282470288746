/* A .wat input becomes a binary module: the macro preprocessor, then WABT's assembler. */
#pragma once

#include "system/cache.h"

/* The module has a name section, and is the same bytes whichever WABT is installed. Errors point
 * at the line of `path` that the author wrote. With a warm cache it starts no program. */
MUST_USE bool wat_assemble(const char *path, bytes_t source, cache_t *cache, buffer_t *module,
                           problem_t *problem);

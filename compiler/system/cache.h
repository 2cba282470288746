/* Files that builds have made, found again by the hash of all that went into them. */
#pragma once

#include "base/hash.h"

typedef struct cache cache_t;

/* Falls back on a temporary folder if the user's cache cannot be written. */
cache_t *cache_open(problem_t *problem);
/* Removes the scratch folder, and trims the cache to its size limit. */
void cache_close(cache_t *cache);

/* An absolute path: a folder for this process alone, until the cache is closed. */
const char *cache_scratch(const cache_t *cache);

/* The path of the entry, such as KEY.o for the extension "o"; NULL if it is absent or corrupt.
 * The caller frees the path. The file stays there until the cache is closed. */
char *cache_find(cache_t *cache, digest_t key, const char *extension);

/* Takes over a file in the scratch folder, and returns its path as cache_find would. Failing to
 * keep it for later builds is not an error. */
char *cache_store(cache_t *cache, digest_t key, const char *extension, const char *scratch_file);

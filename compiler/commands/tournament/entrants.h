/* The field of a tournament. An entrant is a file, whatever name the bot in it declares. */
#pragma once

#include "base/json.h"
#include "pipeline.h"

enum { ENTRANT_LIMIT = 65536 };

typedef struct {
    const char *file;
    digest_hex_t hash;
} entrant_t;

/* Empty when zeroed. They are in the order of their file names and hashes, so that neither the
 * order of the command line nor a folder that they are all in changes a result. */
typedef ARRAY_OF(entrant_t) entrants_t;

/* Compiles each input. One that is at fault is left out, and added with its reason to the array
 * `disqualified`; that is a failure only if none is left. The entrants point into the options'
 * inputs. */
MUST_USE bool entrants_qualify(entrants_t *entrants, json_t *disqualified,
                               const build_options_t *options, compile_limits_t limits,
                               cache_t *cache, problem_t *problem);

/* For schedule_set_keys. Each stays the same when its entrant's file changes. */
uint64_t *entrants_keys(const entrants_t *entrants);
/* With `has_keys`, it covers all that the keys depend on. */
digest_t entrants_digest(const entrants_t *entrants, bool has_keys);
MUST_USE bool entrant_read_file(const char *path, buffer_t *contents, digest_hex_t *hash,
                                problem_t *problem);
MUST_USE bool entrant_hash_file(const char *path, digest_hex_t *hash, problem_t *problem);

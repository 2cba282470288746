/* The files given to a build, read and validated. */
#pragma once

#include "system/cache.h"
#include "wasm/module.h"

typedef struct {
    const char *path;
    buffer_t binary; /* assembled, if the file was text */
    module_t module;
    digest_t digest;      /* of the whole file */
    digest_t code_digest; /* of what stripping leaves */
} input_t;

/* Free the input even after a failure. */
MUST_USE bool input_read(input_t *input, const char *path, cache_t *cache, problem_t *problem);
void input_free(input_t *input);

/* Reorders modules so that each follows those that it imports from, and otherwise by name. */
MUST_USE bool inputs_order(const input_t **inputs, size_t count, problem_t *problem);

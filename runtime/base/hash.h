/* XXH3. These hashes are stored in replays, so the algorithm is part of the file format. */
#pragma once

#include "base/bytes.h"

/* Pass one result as the next call's seed to hash several pieces. */
uint64_t hash64(const void *data, size_t size, uint64_t seed);

/* A 128-bit hash that identifies content. */
typedef struct {
    uint8_t bytes[16];
} digest_t;

typedef struct {
    char text[33];
} digest_hex_t;

digest_t digest_of(bytes_t bytes);
/* Folds another piece in; the boundaries between pieces count. */
void digest_add(digest_t *digest, bytes_t bytes);
void digest_add_text(digest_t *digest, const char *text);
void digest_add_number(digest_t *digest, uint64_t number);
void digest_add_digest(digest_t *digest, digest_t other);
bool digest_equal(digest_t left, digest_t right);
digest_hex_t digest_hex(digest_t digest);

#include "base/hash.h"

#include <stdio.h>
#include <xxhash.h>

uint64_t hash64(const void *data, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

digest_t digest_of(bytes_t bytes)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes.data, bytes.size));
    digest_t digest;
    memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
    return digest;
}

void digest_add_digest(digest_t *digest, digest_t other)
{
    digest_t pair[] = {*digest, other};
    *digest = digest_of((bytes_t){(const uint8_t *)pair, sizeof pair});
}

void digest_add(digest_t *digest, bytes_t bytes)
{
    digest_add_digest(digest, digest_of(bytes));
}

void digest_add_text(digest_t *digest, const char *text)
{
    digest_add(digest, bytes_of_text(text));
}

void digest_add_number(digest_t *digest, uint64_t number)
{
    digest_add(digest, (bytes_t){(const uint8_t *)&number, sizeof number});
}

bool digest_equal(digest_t left, digest_t right)
{
    return !memcmp(left.bytes, right.bytes, sizeof left.bytes);
}

digest_hex_t digest_hex(digest_t digest)
{
    digest_hex_t hex;
    for (size_t i = 0; i < sizeof digest.bytes; i++) {
        snprintf(hex.text + 2 * i, 3, "%02x", digest.bytes[i]);
    }
    return hex;
}

#include "wasm/name_set.h"

#include "base/hash.h"

static uint32_t *bucket_for(const name_set_t *set, bytes_t name)
{
    size_t mask = set->bucket_count - 1;
    size_t at = hash64(name.data, name.size, 0) & mask;
    while (set->buckets[at] && !bytes_equal(set->names.items[set->buckets[at] - 1], name)) {
        at = (at + 1) & mask;
    }
    return &set->buckets[at];
}

static void double_buckets(name_set_t *set)
{
    free(set->buckets);
    set->bucket_count = set->bucket_count ? set->bucket_count * 2 : 16;
    set->buckets = alloc_zeroed(set->bucket_count, sizeof *set->buckets);
    for (uint32_t i = 0; i < set->names.count; i++) {
        *bucket_for(set, set->names.items[i]) = i + 1;
    }
}

uint32_t name_set_add(name_set_t *set, bytes_t name)
{
    if (set->names.count * 2 >= set->bucket_count) {
        double_buckets(set);
    }
    uint32_t *bucket = bucket_for(set, name);
    if (!*bucket) {
        ARRAY_PUSH(&set->names, bytes_copy(name));
        *bucket = (uint32_t)set->names.count;
    }
    return *bucket - 1;
}

uint32_t name_set_find(const name_set_t *set, bytes_t name)
{
    return set->bucket_count ? *bucket_for(set, name) - 1 : NO_INDEX;
}

void name_set_free(name_set_t *set)
{
    for (size_t i = 0; i < set->names.count; i++) {
        free((void *)set->names.items[i].data);
    }
    free(set->names.items);
    free(set->buckets);
    *set = (name_set_t){0};
}

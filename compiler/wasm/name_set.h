/* Byte strings, numbered from 0 in the order in which they were first added. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

#define NO_INDEX UINT32_MAX

/* Empty when zeroed. It keeps its own copies, each followed by a NUL. */
typedef struct {
    ARRAY_OF(bytes_t) names;
    uint32_t *buckets; /* 1 + a name's number, or 0 */
    size_t bucket_count;
} name_set_t;

uint32_t name_set_add(name_set_t *set, bytes_t name);
/* NO_INDEX if it is absent. */
uint32_t name_set_find(const name_set_t *set, bytes_t name);
void name_set_free(name_set_t *set);

static inline const char *name_set_text(const name_set_t *set, uint32_t index)
{
    return (const char *)set->names.items[index].data;
}

/* Things that are costly to make, kept for any thread to use again. Empty when zeroed. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { POOL_SIZE = 64 };

typedef struct {
    _Atomic(void *) places[POOL_SIZE];
} pool_t;

/* NULL if that place is empty. */
static inline void *pool_take_at(pool_t *pool, size_t place)
{
    return pool->places[place] ? atomic_exchange(&pool->places[place], NULL) : NULL;
}

static inline void *pool_take(pool_t *pool)
{
    void *found = NULL;
    for (size_t i = 0; i < POOL_SIZE && !found; i++) {
        found = pool_take_at(pool, i);
    }
    return found;
}

/* False if the pool is full. */
static inline bool pool_put(pool_t *pool, void *item)
{
    for (size_t i = 0; i < POOL_SIZE; i++) {
        void *nothing = NULL;
        if (!pool->places[i] && atomic_compare_exchange_strong(&pool->places[i], &nothing, item)) {
            return true;
        }
    }
    return false;
}

/* A lock that needs no setting up, for what is seldom done and soon over. Free when zeroed. */
#pragma once

#include <stdatomic.h>

typedef atomic_bool spin_lock_t;

static inline void spin_lock(spin_lock_t *lock)
{
    while (atomic_exchange(lock, 1)) {
    }
}

static inline void spin_unlock(spin_lock_t *lock)
{
    *lock = 0;
}

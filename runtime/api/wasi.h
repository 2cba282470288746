/* Shared by the two files of WASI preview 1. */
#pragma once

#include "api/caller.h"
#include "api/marshal.h"
#include "api/toolchain_imports.h"

enum { SUCCESS = 0, BAD_DESCRIPTOR = 8, INVALID = 28, NOT_SUPPORTED = 52, NOT_SEEKABLE = 70 };
enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2, CLOCK_COUNT = 4 };

/* What every clock reads, in nanoseconds. */
uint64_t wasi_now(const api_caller_t *caller);

/* Stores a result of `size` bytes in the guest. */
static inline uint32_t wasi_give(api_pointer_t place, uint64_t value, size_t size)
{
    memcpy(guest_bytes(place.memory, place.address, size), &value, size);
    return SUCCESS;
}

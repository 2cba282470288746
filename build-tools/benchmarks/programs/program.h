/* A real program is a library that someone else wrote, and a file here that gives it a kernel's
 * worth of work. real_programs.py lists their sources and inputs. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "../kernels/kernel.h"

extern const uint8_t input[];
extern const size_t input_size;

static inline void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

/* It looks at few enough bytes that the library's own work is what is timed. */
static inline uint32_t sample(uint32_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += 61) {
        hash = hash * 31 + ((const uint8_t *)bytes)[i];
    }
    return hash + (uint32_t)size;
}

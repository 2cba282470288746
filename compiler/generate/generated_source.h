/* A C file, and the one file that it includes as data. */
#pragma once

#include "base/bytes.h"

typedef struct {
    const char *name;
    buffer_t c;
    buffer_t data; /* as NAME.bin */
} generated_source_t;

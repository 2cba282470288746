/* Shows a slow build's stage on a terminal, on one line that is erased at the end. */
#pragma once

#include <stdint.h>

#include "base/problem.h"

typedef struct {
    int64_t start_ns;
    bool is_shown;
} progress_t;

progress_t progress_begin(void);
/* Does nothing in the first second. */
PRINTF_LIKE(2, 3) void progress_show(progress_t *progress, const char *format, ...);
void progress_erase(progress_t *progress);

/* The parts of a value's spelling, which is a name and then steps: `.member`, `[3]` or `["key"]`.
 */
#pragma once

#include "base/bytes.h"

typedef struct {
    bool is_index;
    uint64_t index;
    bytes_t name;
} path_step_t;

/* Each takes nothing if the text does not start with one. */
bytes_t path_take_name(bytes_t *text);
MUST_USE bool path_take_step(bytes_t *text, path_step_t *step);
/* In decimal, or in hexadecimal after 0x. */
MUST_USE bool path_take_number(bytes_t *text, uint64_t *number);

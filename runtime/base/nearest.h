/* Finding what a misspelt name meant. */
#pragma once

#include "base/bytes.h"

/* Set `typed`, offer every known name, then read `best`. */
typedef struct {
    bytes_t typed;
    bytes_t best; /* data is NULL until a name is offered */
    size_t distance;
} nearest_t;

void nearest_offer(nearest_t *nearest, bytes_t known);
/* Whether `best` is near enough to be a likely slip. */
bool nearest_is_close(const nearest_t *nearest);

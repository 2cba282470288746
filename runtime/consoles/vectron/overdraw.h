/* Finds the operations that later ones paint over entirely, so that they need not be drawn. */
#pragma once

#include "consoles/vectron/operation.h"

/* How many of the oldest can be left out of a picture of that size. */
size_t vectron_count_hidden(const operation_t *operations, size_t count, uint32_t size);

/* MT19937, seeded and scaled as Python's `random` module does it. */
#pragma once

#include <stdint.h>

void twister_seed(uint64_t seed);
/* From 0 to count - 1. */
int twister_below(int count);

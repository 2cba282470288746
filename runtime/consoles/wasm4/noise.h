/* The generator behind WASM-4's noise channel. */
#pragma once

#include <stdint.h>

/* The highest note takes 500 million steps a sample, so the time is logarithmic in `steps`. */
uint32_t wasm4_noise_advance(uint32_t state, uint32_t steps);

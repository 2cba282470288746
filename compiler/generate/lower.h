/* The lower stage. */
#pragma once

#include "generate/unit.h"

/* Set the unit's `contents` and `has_small_frames` first. Writes it as a module for wasm2c. */
void lower_unit(unit_t *unit, const plan_t *plan, buffer_t *module);

/* The lower stage. */
#pragma once

#include "generate/unit.h"

/* Fills in the unit, and writes it as a module for wasm2c. */
void lower_unit(unit_t *unit, const plan_t *plan, const unit_plan_t *contents, buffer_t *module);

/* The glue stage: the C that describes a guest to the machine, as `const guest_code_t PREFIX`. */
#pragma once

#include "generate/generated_source.h"
#include "generate/plan.h"

/* Set the source's name first. */
void glue_write(const plan_t *plan, generated_source_t *source);

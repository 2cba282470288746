/* The glue stage: the C that describes a guest to the machine, as `const guest_code_t PREFIX`. */
#pragma once

#include "generate/plan.h"

/* The C includes `data` from a file of that name. */
void glue_write(const plan_t *plan, const char *data_file, buffer_t *c, buffer_t *data);

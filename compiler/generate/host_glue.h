/* The C between a guest's import and the function that a class declared: one direct call. */
#pragma once

#include "generate/c_file.h"

void host_glue_add(c_file_t *file, uint32_t number);

/* The memory that a module's addresses are in; if it has none, the machine's empty one. */
uint32_t module_memory(const program_t *program, uint32_t module);

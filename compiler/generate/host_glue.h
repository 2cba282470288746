/* The C between a guest's import and the function that a class declared: one direct call. */
#pragma once

#include "generate/c_file.h"

/* Defines f_N for the function of that number, which is a host call. */
void host_glue_add(c_file_t *file, uint32_t number);

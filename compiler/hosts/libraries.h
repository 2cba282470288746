/* The libraries that a host file asks for with CARTC_LIBRARY. */
#pragma once

#include "hosts/source.h"

/* Adds the linker's argument for each that the file's object names. */
MUST_USE bool host_libraries_list(const host_source_t *source, const char *object,
                                  strings_t *arguments, problem_t *problem);

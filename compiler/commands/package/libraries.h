/* What an executable needs of the machine that it runs on. */
#pragma once

#include "base/alloc.h"

/* Empty when zeroed. */
typedef struct {
    strings_t carried;    /* the paths of the libraries that must travel with it */
    unsigned glibc_minor; /* it needs glibc 2.N or later */
} library_needs_t;

/* Follows the needs of the executable through the `available` libraries. It is status 4 if they
 * lead to one that is neither available nor part of glibc. */
MUST_USE bool library_needs_find(library_needs_t *needs, const char *executable,
                                 const strings_t *available, problem_t *problem);

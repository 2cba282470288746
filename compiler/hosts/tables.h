/* Learns an author's tables, whose values only a C compiler can work out, from a small program
 * built for this machine. None of the author's functions is linked into it. */
#pragma once

#include "api/table.h"
#include "hosts/source.h"

typedef struct {
    ARRAY_OF(api_class_t) classes;
    buffer_t text;           /* that their strings are in */
    ARRAY_OF(void *) blocks; /* their members and parts */
} host_tables_t;

MUST_USE bool host_tables_learn(host_tables_t *tables, const host_source_t *source,
                                const strings_t *class_names, const c_compiler_t *native,
                                cache_t *cache, problem_t *problem);
void host_tables_free(host_tables_t *tables);

/* The C that describes a program's heap and its types. */
#pragma once

#include "generate/plan.h"

typedef struct {
    char text[64];
} c_type_test_t;

/* The first three arguments of TEST and CAST, for a heap type of the program. */
c_type_test_t c_type_test(const program_t *program, uint32_t type);

/* Defines `guest_heap`, a heap_spec_t. Its constant objects are appended to `data`. */
void c_add_heap_spec(const plan_t *plan, buffer_t *c, buffer_t *data);

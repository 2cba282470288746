/* What a build for finding bugs needs to know of a program, beyond its plan. */
#pragma once

#include "generate/debug/memory_layout.h"
#include "generate/debug/source_terms.h"

/* Each has all that the one before has. machine/trace.h describes the middle two. */
typedef enum { DEBUG_NONE, DEBUG_TRACED, DEBUG_CHECKED, DEBUG_IN_SOURCE_TERMS } debug_level_t;

/* Zeroed, it asks for nothing. */
typedef struct {
    debug_level_t level;
    memory_layout_t *layouts; /* by module, once it is checked */
    source_terms_t terms;     /* the rest is for the last level */
    buffer_t variable_types;  /* see c_variables.h */
    buffer_t variable_setting;
} debugging_t;

void debugging_prepare(debugging_t *debugging, debug_level_t level, const program_t *program,
                       const api_class_t *console, const cache_t *cache);
void debugging_free(debugging_t *debugging);

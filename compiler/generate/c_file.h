/* The top of one generated C file, which grows as the code below it needs declarations. */
#pragma once

#include "generate/plan.h"

typedef struct {
    const plan_t *plan;
    buffer_t text;
    name_set_t declared;
} c_file_t;

void c_file_begin(c_file_t *file, const plan_t *plan);
void c_file_free(c_file_t *file);

/* True only the first time that it is asked about a name. */
PRINTF_LIKE(2, 3) bool c_file_is_new(c_file_t *file, const char *format, ...);

/* Starts "static inline RESULT name(CONTEXT, parameters", with any struct that it returns. */
PRINTF_LIKE(3, 4)
void c_file_begin_helper(c_file_t *file, signature_t signature, const char *name_format, ...);

/* Declares the struct in which a function gives several results. */
void c_file_need_result_type(c_file_t *file, const char *results);

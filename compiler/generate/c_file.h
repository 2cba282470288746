/* The top of one generated C file, which grows as the code below it needs declarations.
 *
 * Function N is f_N. If it makes tail calls, its code is b_N, and f_N is the loop that finishes
 * them. */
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

/* A prototype; or for a host call, the whole of its glue. */
void c_file_need_function(c_file_t *file, uint32_t function);
/* Makes f_N the file's own copy of a function of another unit. Call it before anything needs N. */
void c_file_declare_copy(c_file_t *file, uint32_t function);
/* Defines f_N for a function of this file that makes tail calls. */
void c_file_add_tail_loop(c_file_t *file, uint32_t function);

/* call_TABLE_TYPE(CONTEXT, arguments, index) calls through a table. */
void c_file_need_indirect_call(c_file_t *file, uint32_t table, uint32_t type);
/* find_TABLE_TYPE(CONTEXT, index) gives the reference that such a call would follow. */
void c_file_need_table_lookup(c_file_t *file, uint32_t table, uint32_t type);
/* tail_TYPE(CONTEXT, arguments, reference) leaves a call for the caller's loop to make. */
void c_file_need_tail_call(c_file_t *file, uint32_t type);

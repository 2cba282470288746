/* What a generated C file needs in order to call functions: directly, through a table, or last.
 *
 * Function N is f_N. If it makes tail calls, its code is b_N, and f_N is the loop that finishes
 * them. */
#pragma once

#include "generate/c_file.h"

/* Of the plan's prefix, a letter and a number. Where a function has two names, perf shows the one
 * with fewer underscores in front. */
#define C_SYMBOL_FORMAT "__%s_%c_%u"

/* A prototype; or for a host call, the whole of its glue. */
void c_file_need_function(c_file_t *file, uint32_t function);
/* Makes f_N the file's own copy of a function of another unit. Call it before anything needs N. */
void c_file_declare_copy(c_file_t *file, uint32_t function);
/* With -g, call it for each function of this file before anything needs that function. */
void c_file_declare_by_source_name(c_file_t *file, uint32_t function);
/* inlined_N is the empty function that stands for one of source_terms_t's inlined ones. The second
 * appends all their definitions, which go at the end of one file. */
void c_file_need_inlined(c_file_t *file, uint32_t number);
void c_file_define_inlined(const plan_t *plan, buffer_t *c);
/* Defines f_N for a function of this file that makes tail calls. */
void c_file_add_tail_loop(c_file_t *file, uint32_t function);

/* call_TABLE_TYPE(CONTEXT, arguments, index) calls through a table. */
void c_file_need_indirect_call(c_file_t *file, uint32_t table, uint32_t type);
/* find_TABLE_TYPE(CONTEXT, index) gives the reference that such a call would follow. */
void c_file_need_table_lookup(c_file_t *file, uint32_t table, uint32_t type);
/* call_reference_TYPE(CONTEXT, arguments, reference) calls through a reference. */
void c_file_need_reference_call(c_file_t *file, uint32_t type);
/* tail_TYPE(CONTEXT, arguments, reference) leaves a call for the caller's loop to make. */
void c_file_need_tail_call(c_file_t *file, uint32_t type);

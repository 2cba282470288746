/* Pieces of generated C. Nothing that a guest or a user wrote appears in it unescaped. */
#pragma once

#include "wasm/module.h"

/* A string literal in which every byte but letters, digits and a few safe marks is an escape. */
void c_add_string(buffer_t *out, bytes_t text);

/* Declares `name` as the contents of STEM.bin in the compiler's working folder. */
void c_add_included_file(buffer_t *out, const char *name, const char *stem);

/* Several results are a struct, named as wasm2c names it, with a field for each. */
void c_add_result_type(buffer_t *out, const char *results);
char c_field_letter(char type);

/* "(CONTEXT, u32 a0, f32 a1" and "(base, depth, a0, a1", each left open. */
void c_add_parameters(buffer_t *out, const char *types);
void c_add_arguments(buffer_t *out, const char *types);

/* A cast to a pointer to a guest function of that type. */
void c_add_function_cast(buffer_t *out, signature_t signature);

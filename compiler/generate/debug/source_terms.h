/* The cart's own names and lines, which a build with -g gives to the C compiler in place of those
 * of the generated C. */
#pragma once

#include "game/program.h"
#include "wasm/debug/locator.h"

typedef struct {
    uint32_t site; /* it starts at this offset in the function's body */
    const char *file;
    uint32_t line;
    uint32_t inlined; /* the function whose inlined code this line calls; or NO_INDEX */
} source_line_t;

typedef struct {
    const char *symbol;
    ARRAY_OF(source_line_t) lines; /* by rising site; never empty */
} source_function_t;

typedef struct {
    source_function_t *functions; /* by number; only the guest's own are filled in */
    size_t function_count;
    name_set_t symbols;
    ARRAY_OF(uint32_t) symbol_owners; /* the function that has each */
    /* Each function that the cart's compiler inlined gets an empty one, for breakpoints. */
    name_set_t inlined_symbols;
    ARRAY_OF(source_line_t) inlined_lines;
    name_set_t files;
} source_terms_t;

/* Warns if a module's lines cannot be had. */
void source_terms_find(source_terms_t *terms, const program_t *program, const cache_t *cache);
void source_terms_free(source_terms_t *terms);

/* Appends a directive, on a line of its own, that makes the next line of C that one. */
void source_line_add_directive(const source_line_t *line, buffer_t *c);

/* A game as the options describe it: read and checked, but not yet compiled. */
#pragma once

#include "game/build_options.h"
#include "game/check/check.h"

typedef struct {
    const input_t *input; /* the first of its modules */
    digest_t digest;
    char *symbol;
    program_t program; /* empty if an earlier seat has the same file */
    bool is_repeat;
} guest_design_t;

typedef struct {
    ARRAY_OF(input_t) inputs;
    ARRAY_OF(guest_design_t) guests;
    host_files_t hosts;
    const console_t *console;
    char *title;
    char *id;
    buffer_t icon;
    buffer_t font;
    cart_identity_t identity;
    digest_t whole_files; /* see cart_t */
    digest_t linkage;     /* the names by which the modules find each other */
    bool is_for_debugger;
    findings_t findings;
} design_t;

/* Printing the findings is left to the caller. False also if there are mistakes among them. Free it
 * in either case. */
MUST_USE bool design_read(design_t *design, const build_options_t *options, bool is_packaged,
                          cache_t *cache, problem_t *problem);
void design_free(design_t *design);

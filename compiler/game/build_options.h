/* The options of `cartc build`, which run, check, test, tournament and package also take. */
#pragma once

#include "base/options.h"

#define BUILD_FUEL_LIMIT ((uint64_t)1 << 48)
#define BUILD_MEMORY_LIMIT ((uint64_t)4 << 30)

/* Zeroed, it asks for the defaults. */
typedef struct {
    strings_t inputs; /* the command fills these from its operands */
    const char *console;
    number_option_t optimisation;
    bool is_for_debugger;
    const char *cc;
    const char *target;
    strings_t profiles;
    const char *emit_c;
    const char *title;
    const char *id;
    const char *icon;
    const char *font;
    strings_t hosts;
    number_option_t fuel;
    number_option_t memory_limit;
} build_options_t;

option_group_t build_option_group(build_options_t *options);
void build_options_free(build_options_t *options);

/* Refuses an output that is one of the files that the options name. */
MUST_USE bool build_options_allow_output(const build_options_t *options, const char *output,
                                         problem_t *problem);

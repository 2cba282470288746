/* Start parameters, and the game options that give them. Replays and snapshots hold them all. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

enum { PARAMETER_LIMIT = 1024, CONSOLE_OPTION_LIMIT = 8 };

typedef struct {
    const char *name;
    bytes_t value;
} parameter_t;

/* Empty when zeroed. It keeps its own copies, each followed by a NUL. */
typedef ARRAY_OF(parameter_t) parameter_list_t;

typedef struct {
    const char *name; /* "--map"; NULL ends the list */
    const char *value;
    const char *help;
    /* Runs before the game starts, so it may read files. */
    bool (*parse)(const char *argument, buffer_t *name, buffer_t *value, problem_t *problem);
} console_option_t;

void parameter_list_add(parameter_list_t *list, bytes_t name, bytes_t value);
/* Adds the parameter that an option's argument stands for. */
MUST_USE bool parameter_list_add_option(parameter_list_t *list, const console_option_t *option,
                                        const char *argument, problem_t *problem);
void parameter_list_free(parameter_list_t *list);

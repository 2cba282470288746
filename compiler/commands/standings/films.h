/* Playing recorded matches again, on every core, to learn their moves. */
#pragma once

#include "commands/tournament/recorded.h"

typedef struct {
    const json_t *sitting;
    bytes_t film; /* as timeline/format/batch.h describes it; empty if there is none */
    const strings_t *log_paths; /* by seat; empty unless they were asked for */
    bool differs;               /* from the recorded result */
} footage_t;

typedef struct {
    json_t *matches; /* as highlights_matches gives them */
    const build_options_t *build;
    bool keeps_logs;
    /* Called once for each match, in no fixed order. */
    bool (*take)(void *context, const footage_t *footage, problem_t *problem);
    void *context;
} filming_t;

/* A match that is too long, or whose files have gone, gets no film, and there is a warning. */
MUST_USE bool films_make(const filming_t *filming, problem_t *problem);

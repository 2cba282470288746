/* A small set of replays that between them reach all that has been reached. */
#pragma once

#include "player/explore/frontier.h"

/* Set the first two. */
typedef struct {
    trail_t *trail;
    const char *folder;
    leg_t **witnesses; /* by counter: the latest leg that found new code, having passed that one */
    leg_t *best;       /* by --maximise; or NULL */
    strings_t written; /* the names of the files that it made */
} corpus_t;

/* After reach_is_new, for the trail's `here`. */
void corpus_note_new_code(corpus_t *corpus);
/* Brings the folder up to date, and removes only files that it made itself. */
MUST_USE bool corpus_write(corpus_t *corpus, const lead_t *places, uint32_t place_count,
                           problem_t *problem);
void corpus_free(corpus_t *corpus);

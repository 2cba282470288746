/* Follows the file in which a traced game reports its traps and mistakes. */
#pragma once

#include "commands/debug/backtrace.h"
#include "pipeline.h"

/* Empty when zeroed. */
typedef struct {
    char *path;  /* for the game's --trace */
    size_t done; /* the bytes that have been read */
    backtracer_t backtracer;
    bool has_trap;
    bool has_stop;
    bool has_hang;
} trace_reader_t;

/* The seconds after which a frame is taken for a hang. */
static inline uint64_t frame_time_limit(number_option_t option)
{
    return option.given ? option.value : 10;
}

/* For one run of a game. */
void trace_reader_begin(trace_reader_t *reader, const cache_t *cache);
/* Adds a heading and a backtrace for each record that is new, up to any stop. */
void trace_reader_add_lines(trace_reader_t *reader, built_game_t *game, const cache_t *cache,
                            strings_t *lines);
/* The same, to a stream. */
void trace_reader_print(trace_reader_t *reader, built_game_t *game, const cache_t *cache,
                        FILE *out);
void trace_reader_free(trace_reader_t *reader);

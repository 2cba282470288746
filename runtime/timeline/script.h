/* Input scripts: a line for each change, with a frame number and all that is held from then on. */
#pragma once

#include "base/alloc.h"
#include "timeline/tokens.h"

enum { SCRIPT_SIZE_LIMIT = 64 << 20 };

typedef struct {
    uint64_t frame;
    controls_t controls;
} script_line_t;

/* In rising order of frames. Release it with free(script.items), even after a failure. */
typedef ARRAY_OF(script_line_t) script_t;

/* The word that begins a line of the saved game that the script starts with, in hex. */
#define SCRIPT_SAVE_WORD "saved"

/* `name` is for messages, which also give the line. Any saved game is appended to the buffer. */
MUST_USE bool script_parse(bytes_t text, const char *name, script_t *script, buffer_t *saved_game,
                           problem_t *problem);
MUST_USE bool script_read(const char *path, script_t *script, buffer_t *saved_game,
                          problem_t *problem);

controls_t script_controls(const script_t *script, uint64_t frame);
/* Moves the frame on to the first restart that is not before it. False if there is none. */
bool script_find_restart(const script_t *script, uint64_t *frame);

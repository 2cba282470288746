/* What printing a replay takes, as JSON or as a script. */
#pragma once

#include "timeline/format/replay.h"

/* The console that the file names; NULL if this release has none of that name. */
const console_t *inspect_console(const container_t *file);

/* Turns frames back into what a person would write. Empty when zeroed; free the buffers. */
typedef struct {
    bool has_begun;
    controls_t controls;
    buffer_t last_input;
    buffer_t text;
} transcriber_t;

/* Whether the frame needs a line. If so `text` is its tokens, each after a space, or else its
 * request, for a console whose frames are commands. */
bool transcribe(transcriber_t *transcriber, const console_t *console, const frame_t *frame);
void transcriber_free(transcriber_t *transcriber);

/* The failure that follows the printing of a replay that was cut short. */
MUST_USE bool inspect_check_whole(const replay_t *replay, const replay_summary_t *summary,
                                  problem_t *problem);

/* Replays, snapshots and saved games, as text. Nothing is printed for a file that is damaged. */
#pragma once

#include "timeline/format/replay.h"

/* Each takes over the open container. A replay that was cut short is printed as far as it goes,
 * and then fails. */
MUST_USE bool inspect_as_json(container_t *file, FILE *out, problem_t *problem);
MUST_USE bool inspect_as_script(container_t *file, FILE *out, problem_t *problem);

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
bool transcribe(transcriber_t *transcriber, const console_t *console, bytes_t input);
void transcriber_free(transcriber_t *transcriber);

/* The failure that follows the printing of such a replay. */
MUST_USE bool inspect_check_whole(const replay_t *replay, const replay_summary_t *summary,
                                  problem_t *problem);

/* Keeps a run from writing over another of its own files. Each refusal is status 2. */
#pragma once

#include "player/options.h"

/* The outputs that the options name must be distinct, in folders that exist, and none of the run's
 * inputs. */
MUST_USE bool output_guard_check_options(const player_options_t *options, problem_t *problem);

/* For an input that is found later: no output option may name it. */
MUST_USE bool output_guard_check_input(const player_options_t *options, const char *input,
                                       problem_t *problem);

/* For an output that is asked for during play: it must not be an input, other than the snapshot, or
 * a file that is still being written. `save_path` is the saved game's, or NULL. */
MUST_USE bool output_guard_check_output(const player_options_t *options, const char *save_path,
                                        const char *output, problem_t *problem);

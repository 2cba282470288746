/* Keeps a run from writing over another of its own files. Each refusal is status 2. */
#pragma once

#include "player/options.h"

/* The outputs that the options name must be distinct, in folders that exist, and none of the run's
 * inputs. `other_inputs` are those that player_options_t does not name. */
MUST_USE bool overwriting_check_options(const player_options_t *options,
                                        const strings_t *other_inputs, problem_t *problem);

/* For an input that is found later: no output option may name it. */
MUST_USE bool overwriting_check_input(const player_options_t *options, const char *input,
                                      problem_t *problem);

/* For an output that is asked for during play: it must not be a file that is still in use. */
MUST_USE bool overwriting_check_output(const player_options_t *options, const char *output,
                                       problem_t *problem);

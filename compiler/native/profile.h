/* Profile-guided optimisation: replays as training runs for gcc or clang. */
#pragma once

#include "native/toolchain.h"

/* Folds in the contents of the replays. */
MUST_USE bool profile_add_to_digest(digest_t *digest, const strings_t *replays, problem_t *problem);

void profile_add_recording_flags(const toolchain_t *toolchain, const cache_t *cache,
                                 strings_t *flags);

/* Plays the replays with a game compiled with those flags, and adds the flags that use what it
 * recorded. */
MUST_USE bool profile_train(const toolchain_t *toolchain, const cache_t *cache, const char *game,
                            const strings_t *replays, strings_t *flags, problem_t *problem);

/* Warns that the game has no profile, for that cause. False if cartc has been asked to stop. */
MUST_USE bool profile_do_without(const target_t *target, const problem_t *cause);

/* Going on from a replay: it is played at full speed, and then the controls are handed over.
 *
 * That is --continue, and the key that takes over a replay in a window. It is also how a game that
 * `cartc run --watch` has rebuilt gets back to the same moment: --watched names a folder in which
 * each build leaves what has been played, for the next to continue. */
#pragma once

#include "player/player.h"

/* Whether this run goes on from the last build's, and leaves its own play for the next. */
bool continuation_is_watched(const player_t *player, player_setting_t setting);

/* Names the replay to continue, if there is one, and where to record it. */
void continuation_prepare(player_t *player, player_setting_t setting, session_config_t *config);
/* Plays that replay to its end, or as far as the game now goes, and hands over. */
MUST_USE bool continuation_catch_up(player_t *player, problem_t *problem);
/* Hands over a replay that is being watched, at the frame that it has reached. */
MUST_USE bool continuation_take_over(player_t *player, problem_t *problem);

/* Called just before the session is closed, and then just after. */
void continuation_review(player_t *player);
void continuation_finish(player_t *player, bool is_recorded);

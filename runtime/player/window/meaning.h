/* What a press means at this moment. That is its binding, unless a modifier or the menu changes it.
 */
#pragma once

#include "player/menu.h"
#include "player/window/bindings.h"

target_t meaning_of_key(const bindings_t *bindings, SDL_Keysym key, bool is_in_menu);

/* `held` has a bit for each source from SOURCE_FIRST_BUTTON on that is down, this one included. */
target_t meaning_of_button(const bindings_t *bindings, int source, uint32_t held, bool is_in_menu);

/* A game's main(). It names only the parts that the game needs, so the linker leaves out the rest.
 */
#pragma once

#include "design/design.h"
#include "native/compile.h"

void game_main_write(const design_t *design, bool has_window, bool has_tools,
                     generated_source_t *source);

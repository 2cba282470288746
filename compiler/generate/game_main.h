/* A game's main(). It names only the parts that it needs, so the linker leaves out the rest. */
#pragma once

#include "game/design.h"
#include "generate/generated_source.h"

void game_main_write(const design_t *design, bool has_window, bool has_tools,
                     generated_source_t *source);

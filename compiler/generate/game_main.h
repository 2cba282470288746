/* A game's main(). It names only the parts that it needs, so the linker leaves out the rest. */
#pragma once

#include "game/design.h"
#include "generate/generated_source.h"

typedef struct {
    bool has_window;
    bool has_tools;
    bool has_launcher;
    bool explores;
    bool is_library; /* it has no main(), and its cart is for runtime/embed */
} game_parts_t;

void game_main_write(const design_t *design, game_parts_t wanted, generated_source_t *source);

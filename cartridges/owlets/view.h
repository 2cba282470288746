/* The screens. */
#pragma once

#include "world.h"

void view_start(void);
void view_title(int frame, int best);
void view_world(const world_t *world, int frame);
/* Over the world. */
void view_ending(const world_t *world, int best, bool is_record, bool takes_input);

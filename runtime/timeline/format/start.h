/* How a run starts, in a file and in memory. */
#pragma once

#include "base/alloc.h"
#include "timeline/format/chunks.h"
#include "timeline/game.h"

/* Fills the members of a start chunk; `parameters` holds their encoding. */
void start_encode(const game_start_t *start, start_chunk_t *chunk, buffer_t *parameters);

/* The current chunk, which must be of the type given. Free the start if this succeeds. */
MUST_USE bool start_read(container_t *file, const chunk_type_t *type, start_chunk_t *chunk,
                         game_start_t *start, problem_t *problem);

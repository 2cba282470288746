/* What a terminal sends, turned into controls at the rate of one key or click a frame. */
#pragma once

#include "base/bytes.h"
#include "consoles/controls.h"

/* Empty when zeroed. */
typedef struct {
    buffer_t bytes;
    size_t used;
    size_t lone_escape; /* 1 + the place of an ESC that came last in what had arrived, or 0 */
    unsigned frames_waited;
    controls_t mouse;
} typing_t;

void typing_add(typing_t *typing, bytes_t bytes);
/* Call it once a frame: that is also how it times a sequence that never ends. */
controls_t typing_next_frame(typing_t *typing);
void typing_free(typing_t *typing);

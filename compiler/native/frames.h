/* Holds native frames to the room that the depth limit leaves them.
 *
 * Counted depth must run out before the native stack does, but the C compiler decides how large a
 * frame is: it inlines, hoists, and at -O0 keeps every temporary. So it is asked what it did. In
 * the rare unit where a frame is too large for its weight, the build starts again with small
 * frames. */
#pragma once

#include "generate/plan.h"

/* Has the compiler write NAME.su beside NAME.o. */
#define FRAMES_REPORT_FLAG "-fstack-usage"

/* Whether any of the unit's functions may recurse, or calls one that may. */
bool frames_matter(const plan_t *plan, const unit_plan_t *unit);
/* `report` is that file's text. */
bool frames_fit(const plan_t *plan, bytes_t report);

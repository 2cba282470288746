#include "api/behaviour.h"

#include <inttypes.h>

bool behaviour_from_file(uint64_t number, const char *path, behaviour_t *behaviour,
                         problem_t *problem)
{
    if (number > BEHAVIOUR_LATEST) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%s: it was made under behaviour %" PRIu64
                    ", newer than the %d that this release knows; use a newer release",
                    path, number, BEHAVIOUR_LATEST);
    }
    *behaviour = (behaviour_t)number;
    return true;
}

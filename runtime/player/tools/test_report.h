/* Writes what timeline/format/test_report.h describes. */
#pragma once

#include "player/tools/checking.h"

MUST_USE bool test_report_write(const player_t *player, const checking_t *checking,
                                const char *path, problem_t *problem);

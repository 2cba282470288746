/* The small working game that `cartc new` writes, from the files of templates/.
 *
 * A template is looked for in CONSOLE/LANGUAGE/, CONSOLE/, common/LANGUAGE/ and common/, in that
 * order. In its text, {{name}}, {{id}}, {{targets}}, {{console}}, {{language}} and {{extension}}
 * are filled in, and any other {{word}} stands for the template of that name, or for nothing if
 * there is none.
 *
 * A console's languages share its first.replay. Go has the same one under a later behaviour, since
 * its runtime cannot start under the first. After changing a game, take the new replay from
 * `cartc test --update` in a folder that `cartc new` wrote. */
#pragma once

#include "commands/sdk/sdk.h"

/* Writes nothing if one of the files is there already. */
MUST_USE bool starter_write(const char *folder, const console_t *console,
                            const sdk_language_t *language, problem_t *problem);

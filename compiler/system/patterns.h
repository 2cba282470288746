/* Finding files by a pattern of their paths. */
#pragma once

#include "base/alloc.h"

/* Adds the files that match, in a steady order. `*`, `?` and `[...]` work as in a shell, `**`
 * stands for any depth of folders, and a folder's name for all that is in it. Wildcards pass over
 * hidden names and editors' backups, and `**` does not follow links. */
void patterns_find(const char *pattern, strings_t *paths);

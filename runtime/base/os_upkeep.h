/* Looking after a folder that several processes share. */
#pragma once

#include "base/alloc.h"

/* The full paths of what is in a folder, sorted; none if it cannot be listed. */
strings_t os_paths_in(const char *folder);
/* Within one file system. It replaces any file at `to`. */
bool os_move(const char *from, const char *to);

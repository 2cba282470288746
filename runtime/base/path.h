/* The parts of a path, found from its text alone. */
#pragma once

#include "base/bytes.h"

/* The last part, and that part without its extension. */
const char *path_name(const char *path);
bytes_t path_stem(const char *path);
bool path_has_extension(const char *path, const char *extension_without_dot);
/* All but the last part, or "."; the caller frees it. */
char *path_folder(const char *path);
/* Where a path leads when it is followed from a folder; the caller frees it. */
char *path_from(const char *folder, const char *path);

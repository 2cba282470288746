/* Telling whether a file has changed, without reading it. */
#pragma once

#include "base/hash.h"

/* Folds in its path, where it really is, its size and its time. The file need not exist. */
void file_stamp_add(digest_t *digest, const char *path);

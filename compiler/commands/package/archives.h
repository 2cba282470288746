/* A folder as a .tar.gz or a .zip. Nothing of the machine, the user or the time goes in. */
#pragma once

#include "base/problem.h"

typedef enum { ARCHIVE_TAR_GZ, ARCHIVE_ZIP } archive_format_t;

/* The folder must hold only files. A zip that `is_flat` has them at its top, and not in a folder.
 */
MUST_USE bool archive_folder(const char *folder, archive_format_t format, bool is_flat,
                             const char *output, problem_t *problem);

/* The files that come with cartc. They are found from its executable, in the same layout in the
 * build folder as when installed:
 *
 *     lib/cartc/include/             the runtime's headers
 *     lib/cartc/templates/           what `cartc new` copies
 *     lib/cartc/site/                what `cartc standings --html` copies
 *     lib/cartc/TRIPLE/core/         the libraries that every game links
 *     lib/cartc/TRIPLE/window/       and those of a game with a window
 *     lib/cartc/TRIPLE/licences/     libNAME.txt for each of those: a heading, then the terms
 *     lib/cartc/TRIPLE/exports/      for the linker: what each kind of shared library exports
 *     lib/cartc/TRIPLE/system/       libraries.txt, the flags that link the system's own
 *     lib/cartc/TRIPLE/glibc/        an old glibc to link against, if set-up fetched one
 *     lib/cartc/TRIPLE/sanitizers/   only if the runtime was built with them
 *     lib/cartc/web/page/            page.html, which a game is put into, and headless.js
 */
#pragma once

#include "base/hash.h"

/* The absolute path of lib/cartc/`part`; NULL, with status 4, if that is missing. */
char *installation_path(const char *part, problem_t *problem);

/* The stamp of cartc itself. */
void installation_add_own_stamp(digest_t *digest);
/* That, and those of the libraries for one target. */
void installation_add_stamps(digest_t *digest, const char *runtime_folder);
/* The names and contents of the headers in and below a folder. */
void installation_add_headers(digest_t *digest, const char *folder);

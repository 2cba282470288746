/* The text files of a package. */
#pragma once

#include "commands/package/package.h"

/* How to start the game, what it needs, and its controls. */
void document_readme(const package_t *package, unsigned glibc_minor, buffer_t *text);
/* A .desktop file that works wherever the folder is put. */
void document_launcher(const package_t *package, buffer_t *text);
/* The author's own, then those of the libraries that are linked or `carried` beside the game. */
MUST_USE bool document_licences(const package_t *package, const strings_t *carried, buffer_t *text,
                                problem_t *problem);

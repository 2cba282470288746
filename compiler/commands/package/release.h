/* Which packages one command makes, and what each is called. */
#pragma once

#include "base/alloc.h"
#include "commands/package/archives.h"
#include "native/targets.h"

typedef struct {
    const target_t *target;
    char *name; /* of the archive's one folder, and of the game in it */
    char *output;
    archive_format_t format;
} edition_t;

typedef struct {
    ARRAY_OF(edition_t) editions; /* one for each target */
    const char *folder;           /* that -o names, which may have to be made; or NULL */
} release_t;

/* With no targets, it is for this machine. `output` is that of -o, or NULL. Free the release even
 * after a failure. */
MUST_USE bool release_plan(release_t *release, const char *first_input, const strings_t *targets,
                           const char *output, problem_t *problem);
void release_free(release_t *release);

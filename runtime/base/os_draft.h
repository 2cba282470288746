/* Replacing a file atomically. The new contents go into a draft, a hidden file beside the old one,
 * which takes its place only once it is whole. After any failure the old file is untouched.
 *
 * A device, a pipe or standard output is written in place. A path that cannot name a file is
 * status 2, and other failures are status 4. */
#pragma once

#include "base/os_files.h"

typedef struct os_draft os_draft_t;

/* The flags are os_write_file's. Never NULL: the first failure sticks, for os_draft_finish. */
os_draft_t *os_draft_begin(const char *path, unsigned flags);
void os_draft_add(os_draft_t *draft, bytes_t bytes);
/* Each frees the draft. */
MUST_USE bool os_draft_finish(os_draft_t *draft, problem_t *problem);
void os_draft_discard(os_draft_t *draft);

/* As os_write_file, in bounded memory. */
MUST_USE bool os_copy_file(const char *from, const char *to, unsigned flags, problem_t *problem);

/* Removes the drafts of processes that were killed. Beginning a draft does this for its folder. */
void os_remove_abandoned_drafts(const char *folder);

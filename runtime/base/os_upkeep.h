/* Looking after a folder that several processes share. */
#pragma once

#include "base/alloc.h"

/* The full paths of what is in a folder, sorted; none if it cannot be listed. */
strings_t os_paths_in(const char *folder);
/* Within one file system. It replaces any file at `to`. */
bool os_move(const char *from, const char *to);
/* Sets the time of modification to now, if it can. */
void os_touch(const char *path);

/* A sign that a folder is in use, which goes when the process does, however that ends. */
typedef struct os_claim os_claim_t;

/* NULL if the folder is claimed already, or cannot be. */
os_claim_t *os_claim_folder(const char *path);
void os_claim_release(os_claim_t *claim);

/* Removes what processes that were killed in os_write_file have left. */
void os_remove_old_drafts(const char *folder);

/* What cartc does with files and folders that no game does. */
#pragma once

#include "base/os_files.h"

/* Writes a file that must not exist yet, and leaves none behind after a failure. */
MUST_USE bool os_create_file(const char *path, bytes_t contents, problem_t *problem);
/* Whether anything has that name, even a link to nothing. */
bool os_name_is_taken(const char *path);

/* The user's folder for caches; NULL if the user has no home. The caller frees it. */
char *os_cache_folder(void);
/* A new private folder inside `parent`, or inside the system's if that is NULL. */
char *os_make_temporary_folder(const char *parent, problem_t *problem);
/* Removes a file, or a folder and all in it, as far as it can. Links are not followed. */
void os_remove_tree(const char *path);

/* Sets the time of modification to now, if it can. */
void os_touch(const char *path);

/* A sign that a folder is in use, which goes when the process does, however that ends. */
typedef struct os_claim os_claim_t;

/* NULL if the folder is claimed already, or cannot be. */
os_claim_t *os_claim_folder(const char *path);
void os_claim_release(os_claim_t *claim);

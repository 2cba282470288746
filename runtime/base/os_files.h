/* Files and folders. Every returned `char *` is the caller's to free. */
#pragma once

#include <stdio.h>

#include "base/alloc.h"
#include "base/bytes.h"

/* Appends the whole file. One that is missing or over `limit` bytes is status 2. */
MUST_USE bool os_read_file(const char *path, size_t limit, buffer_t *contents, problem_t *problem);
/* For reading a piece at a time, and seeking. NULL, with status 2, unless it is a regular file. */
FILE *os_open_stream(const char *path, problem_t *problem);
bool os_seek_stream(FILE *stream, uint64_t offset);

enum { OS_WRITE_EXECUTABLE = 1, OS_WRITE_SYNCED = 2 };

/* Replaces the file atomically, as base/os_draft.h describes. */
MUST_USE bool os_write_file(const char *path, bytes_t contents, unsigned flags, problem_t *problem);

/* Status 2 if the path is a folder or is in none, which spares work whose result would have nowhere
 * to go. NULL passes. */
MUST_USE bool os_check_destination(const char *path, problem_t *problem);

/* If it can; never a folder. */
void os_remove_file(const char *path);
/* Within one file system. It replaces any file at `to`. */
bool os_move(const char *from, const char *to);

/* Describes errno after a failed `action`, such as "write", on a path. Always false. */
bool os_file_failure(problem_t *problem, const char *action, const char *path);
/* The same for an input that cannot be opened, which is status 2 whatever the cause. */
bool os_input_failure(problem_t *problem, const char *path);

typedef struct {
    bool is_folder;
    bool is_regular;
    uint64_t size;
    int64_t modified_ns;
} os_file_info_t;

/* False if nothing is there. `info` may be NULL. */
bool os_file_info(const char *path, os_file_info_t *info);
bool os_is_same_file(const char *left, const char *right);
/* With links resolved; NULL if nothing is there. */
char *os_real_path(const char *path);

MUST_USE bool os_make_folders(const char *path, problem_t *problem);
/* Adds the names in a folder, sorted, without "." and "..". */
MUST_USE bool os_list_folder(const char *path, strings_t *names, problem_t *problem);
/* The same as full paths; none if the folder cannot be listed. */
strings_t os_paths_in(const char *folder);

/* How paths are spelt, for base/path.h. '/' separates parts on every system. The root is what
 * begins a path that does not start from the working folder, such as "/" or "C:\". */
bool os_is_separator(char character);
size_t os_root_size(const char *path);
/* A name that a folder can have here. Different names, given without separators, stay different. */
char *os_legal_name(const char *wanted);

/* The user's folder for data; NULL if the user has no home. */
char *os_data_folder(void);
char *os_executable_path(void);

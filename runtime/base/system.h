/* What each system's folder gives to the os_*.c files, which are the same on every system. A file
 * is one of the C library's descriptors, and a failure sets errno. */
#pragma once

#include <fcntl.h>
#include <sys/types.h>
#include <unistd.h>

#include "base/bytes.h"

/* In place of strerror. The text lasts until this thread's next call. */
const char *system_error_text(int number);

/* As open(), with an access mode and any of O_CREAT, O_EXCL, O_TRUNC and O_APPEND. The file is
 * binary, and no other program inherits it; nor a duplicate. */
int system_open(const char *path, int flags, unsigned permissions);
int system_duplicate(int file);

/* What to do about a wait that is broken once this program has been asked to stop. */
typedef enum { ON_STOP_GIVE_UP, ON_STOP_PERSIST } on_stop_t;

/* Writes all of the bytes. Safe in a signal handler. */
bool system_write(int file, bytes_t bytes, on_stop_t on_stop);
/* Appends at most `most` bytes, and returns what read() does. It gives up on a stop. */
ssize_t system_read(int file, buffer_t *bytes, size_t most);

/* False for a pipe or a device. */
bool system_regular_size(int file, uint64_t *size);
bool system_seek(int file, uint64_t offset);
bool system_truncate(int file, uint64_t size);
/* A pipe or a device has nothing to sync, and passes. */
bool system_sync(int file);
/* Holds the file until it is closed. False only if another process holds it; readers never mind. */
bool system_lock(int file);

bool system_is_standard_output(const char *path);
/* One that is already there passes. */
bool system_make_folder(const char *path);
/* Each does what it can, and needs to, to a draft that replaces the file at `path`: the first
 * before the move, and the second after it, so that it outlives a power cut. */
void system_take_permissions(int draft, const char *path);
void system_sync_move(const char *path);

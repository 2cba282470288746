/* Reads and writes that outlast signals, and descriptors that another program made non-blocking. */
#pragma once

#include <sys/types.h>

#include "base/bytes.h"

/* What to do about a wait that a signal breaks, once this program has been asked to stop. */
typedef enum { ON_STOP_GIVE_UP, ON_STOP_PERSIST } on_stop_t;

/* False, with errno, on failure. Safe in a signal handler. */
bool transfer_write(int file, bytes_t bytes, on_stop_t on_stop);
/* Appends at most `most` bytes, and returns what read() does. It gives up on a stop. */
ssize_t transfer_read(int file, buffer_t *bytes, size_t most);

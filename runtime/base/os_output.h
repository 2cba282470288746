/* A file that is written a piece at a time, and is readable all the while. It has one writer:
 * opening it fails, with status 2, while another process has it open in this way. */
#pragma once

#include "base/bytes.h"

typedef struct os_output os_output_t;

/* Empties any file that is there. */
os_output_t *os_output_open(const char *path, problem_t *problem);
/* Keeps what is there, and every write goes to the end. */
os_output_t *os_output_open_to_append(const char *path, problem_t *problem);
/* A pipe or a device is not: it can only be added to. */
bool os_output_is_seekable(const os_output_t *output);
/* Unbuffered, so the bytes outlive this process as soon as it returns. */
MUST_USE bool os_output_write(os_output_t *output, uint64_t offset, bytes_t bytes,
                              problem_t *problem);
MUST_USE bool os_output_truncate(os_output_t *output, uint64_t size, problem_t *problem);
/* Makes what has been written outlive a power cut. */
MUST_USE bool os_output_sync(os_output_t *output, problem_t *problem);
/* Frees it either way. */
MUST_USE bool os_output_close(os_output_t *output, problem_t *problem);

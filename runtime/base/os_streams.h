/* Standard input and output, for a conversation with another program or a person. */
#pragma once

#include <stdio.h>

#include "base/bytes.h"

bool os_is_terminal(FILE *stream);
/* How many of a terminal's cells a character takes. One that the system does not know takes one. */
int os_character_width(uint32_t character);

/* From now on only os_write_output reaches standard output: whatever else is printed there, such
 * as by a host class, goes to standard error. Calling it again does nothing. */
void os_reserve_output(void);

typedef enum {
    OS_STREAM_OK,
    OS_STREAM_ENDED,  /* the other end has closed it, or this program has been asked to stop */
    OS_STREAM_FAILED, /* with status 4 */
} os_stream_result_t;

/* Writes all of the bytes now. */
os_stream_result_t os_write_output(bytes_t bytes, problem_t *problem);

/* Waits for standard input, and appends what there is. */
os_stream_result_t os_read_input(buffer_t *bytes, problem_t *problem);

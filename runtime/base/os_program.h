/* How a program starts and ends. */
#pragma once

#include "base/bytes.h"

/* Call it before any file is opened. It makes the arguments UTF-8 and the standard streams binary.
 * From then on a closed pipe, a closed standard stream or a file size limit is just a failed write.
 */
void os_begin_program(int *argc, char ***argv);

/* Keeps a copy of one of the program's own messages, if nobody can see standard error. It allocates
 * nothing. */
void os_keep_message(bytes_t text);
/* Makes sure that whoever started the program sees its last words, which may mean waiting for them.
 * Returns the status. */
int os_end_program(status_t status);

/* Makes Ctrl-C, termination and hang-up set a flag. They also end a wait for a standard stream, at
 * the latest when the thread that waits is interrupted. */
void os_catch_stop_requests(void);
bool os_stop_requested(void);
void os_forget_stop_request(void);

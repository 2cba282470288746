/* Failures that the code which meets them cannot return from, such as a lack of memory. */
#pragma once

/* Prints the text and ends the program with status 4, unless this thread has an escape. It
 * allocates nothing. */
_Noreturn void fatal_error(const char *text);

/* For a library, which may not end the program. The escape must not return. NULL removes it. */
void fatal_set_escape(void (*escape)(const char *text));

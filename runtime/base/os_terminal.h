/* The whole terminal, a key at a time. Use it from one thread at a time. */
#pragma once

#include "base/bytes.h"

typedef struct {
    uint32_t columns;
    uint32_t rows;
} os_terminal_size_t;

/* Turns off echo and line editing, and writes `enter`. It is all undone, with `leave`, by
 * os_terminal_release, by exit, by a fatal signal and while the program is suspended. Whatever else
 * the program prints to the terminal is held back until the end. Both strings must be static.
 * Status 2 unless standard input and output are a terminal. */
MUST_USE bool os_terminal_take(const char *enter, const char *leave, problem_t *problem);
void os_terminal_release(void);

/* Zero if the terminal does not say. */
os_terminal_size_t os_terminal_size(void);
/* True once after each resizing or suspension, when the screen may hold anything. */
bool os_terminal_needs_repainting(void);

/* These two are false once the terminal has gone. */

/* Appends what is typed, waiting for it no longer than `timeout_ns`. Ctrl-Z takes effect here. */
bool os_terminal_read(buffer_t *typed, int64_t timeout_ns);
bool os_terminal_write(bytes_t bytes);

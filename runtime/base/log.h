/* Standard error: the program's own messages, and what guests log. */
#pragma once

#include "base/bytes.h"

typedef enum { LOG_ERROR, LOG_WARN, LOG_LOG, LOG_INFO, LOG_DEBUG } log_level_t;

/* The name must outlive all logging. */
void log_set_program_name(const char *name);
const char *log_program_name(void);

/* Prints "program: text". Control characters other than newlines and tabs are escaped. */
PRINTF_LIKE(1, 2) void log_notice(const char *format, ...);

/* Guest lines less urgent than the threshold, at first LOG_LOG, are dropped. */
void log_set_threshold(log_level_t level);
/* Whether a console may add the turn to a guest's name. At first it may not: programs read it. */
void log_set_shows_turns(bool shows);
bool log_shows_turns(void);
/* Drops all guest lines, for frames that are being run a second time. */
void log_set_muted(bool muted);
/* Appends this thread's guest lines to the buffer instead of printing them, until given NULL.
 * Returns the buffer that it replaces. */
buffer_t *log_divert(buffer_t *lines);
bool log_is_shown(log_level_t level);
const char *log_level_name(log_level_t level);
MUST_USE bool log_level_from_name(const char *name, log_level_t *level);

/* Prints a guest's text and a newline, escaped in the same way. */
void log_guest(log_level_t level, bytes_t text);
/* For one guest among several: "[name] " begins each line. The name must be escaped already. */
void log_guest_named(log_level_t level, const char *name, bytes_t text);

/* Where one guest's lines go; with no function, to log_guest. */
typedef struct {
    void (*write)(void *context, log_level_t level, bytes_t text);
    void *context;
} log_sink_t;

#include "base/log.h"

#include <stdio.h>

#include "base/os_program.h"
#include "base/text.h"

enum { DIVERTED_LIMIT = 1 << 20 };

static const char *const level_names[] = {"error", "warn", "log", "info", "debug"};
static const char *program_name = "cartc";
static log_level_t threshold = LOG_LOG;
static bool shows_turns;
static _Thread_local bool is_muted;
static _Thread_local buffer_t *diverted;

void log_set_program_name(const char *name)
{
    program_name = name;
}

const char *log_program_name(void)
{
    return program_name;
}

/* One write, so that the lines of parallel jobs do not mix. */
static void print_and_free(buffer_t *text)
{
    fwrite(text->data, 1, text->size, stderr);
    buffer_free(text);
}

void log_notice(const char *format, ...)
{
    buffer_t raw = {0};
    buffer_format(&raw, "%s: ", program_name);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&raw, format, arguments);
    va_end(arguments);

    buffer_t escaped = {0};
    bytes_t line;
    for (bytes_t rest = buffer_bytes(&raw); text_take_line(&rest, &line);) {
        text_add_log_lines(&escaped, "", line);
    }
    buffer_free(&raw);
    os_keep_message(buffer_bytes(&escaped));
    print_and_free(&escaped);
}

void log_set_threshold(log_level_t level)
{
    threshold = level;
}

void log_set_shows_turns(bool shows)
{
    shows_turns = shows;
}

bool log_shows_turns(void)
{
    return shows_turns;
}

void log_set_muted(bool muted)
{
    is_muted = muted;
}

buffer_t *log_divert(buffer_t *lines)
{
    buffer_t *replaced = diverted;
    diverted = lines;
    return replaced;
}

bool log_is_shown(log_level_t level)
{
    return level <= threshold && !is_muted;
}

const char *log_level_name(log_level_t level)
{
    return level_names[level];
}

bool log_level_from_name(const char *name, log_level_t *level)
{
    for (size_t i = 0; i < COUNT_OF(level_names); i++) {
        if (text_is_word(bytes_of_text(name), level_names[i])) {
            *level = (log_level_t)i;
            return true;
        }
    }
    return false;
}

void log_guest_named(log_level_t level, const char *name, bytes_t text)
{
    if (!log_is_shown(level)) {
        return;
    }
    buffer_t prefix = {0};
    if (level != LOG_LOG) {
        buffer_format(&prefix, "%s: ", level_names[level]);
    }
    if (name) {
        buffer_format(&prefix, "[%s] ", name);
    }
    buffer_t lines = {0};
    text_add_log_lines(&lines, buffer_text(&prefix), text);
    buffer_free(&prefix);
    if (!diverted) {
        print_and_free(&lines);
        return;
    }
    if (diverted->size > DIVERTED_LIMIT) { /* a guest may log for ever */
        buffer_truncate(diverted, 0);
    }
    buffer_add_bytes(diverted, buffer_bytes(&lines));
    buffer_free(&lines);
}

void log_guest(log_level_t level, bytes_t text)
{
    log_guest_named(level, NULL, text);
}

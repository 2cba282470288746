#include "base/fatal.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/os_program.h"

static _Thread_local void (*thread_escape)(const char *text);

void fatal_error(const char *text)
{
    if (thread_escape) {
        thread_escape(text);
    }
    char line[1536];
    snprintf(line, sizeof line, "%.256s: %.1024s\n", log_program_name(), text);
    fputs(line, stderr);
    os_keep_message(bytes_of_text(line));
    exit(os_end_program(STATUS_SYSTEM));
}

void fatal_set_escape(void (*escape)(const char *text))
{
    thread_escape = escape;
}

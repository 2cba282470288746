/* What an author's functions may call. */
#include <cartc/host.h>

#include <stdio.h>

#include "api/caller.h"
#include "base/fatal.h"
#include "base/text.h"

void cartc_log(log_level_t level, const char *format, ...)
{
    buffer_t text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    if (guest_is_running()) {
        api_log(level, buffer_bytes(&text));
    } else {
        log_guest(level, buffer_bytes(&text));
    }
    buffer_free(&text);
}

uint64_t cartc_frame(void)
{
    return guest_is_running() ? api_caller()->host->frame : 0;
}

void api_stop(const trap_t *trap)
{
    if (guest_is_running()) {
        guest_trap_because(trap->kind, "%s", trap->detail);
    }
    buffer_t text = {0};
    text_add_escaped(&text, bytes_of_text(trap->detail));
    fatal_error(buffer_text(&text));
}

void cartc_refuse(const char *format, ...)
{
    trap_t trap = {.kind = TRAP_BAD_ARGUMENT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trap.detail, sizeof trap.detail, format, arguments);
    va_end(arguments);
    api_stop(&trap);
}

void cartc_fail_assertion(const char *format, ...)
{
    trap_t trap = {.kind = TRAP_ASSERTION};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trap.detail, sizeof trap.detail, format, arguments);
    va_end(arguments);
    api_stop(&trap);
}

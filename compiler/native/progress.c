#include "native/progress.h"

#include "base/os_streams.h"
#include "base/os_threads.h"

progress_t progress_begin(void)
{
    return (progress_t){.start_ns = os_now_ns()};
}

void progress_show(progress_t *progress, const char *format, ...)
{
    int64_t seconds = (os_now_ns() - progress->start_ns) / NS_PER_SECOND;
    if (!seconds || !os_is_terminal(stderr)) {
        return;
    }
    buffer_t stage = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&stage, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\rcartc: %s (%lld s)\033[K", buffer_text(&stage), (long long)seconds);
    buffer_free(&stage);
    progress->is_shown = true;
}

void progress_erase(progress_t *progress)
{
    if (progress->is_shown) {
        fputs("\r\033[K", stderr);
    }
    progress->is_shown = false;
}

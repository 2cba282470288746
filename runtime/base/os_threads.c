#include "base/os_threads.h"

#include <unistd.h> /* MinGW declares gmtime_r only after this */

#include <time.h>

#include "base/alloc.h"

char *os_time_stamp(void)
{
    int64_t now = os_calendar_ns();
    time_t seconds = now / NS_PER_SECOND;
    struct tm date;
    char text[32];
    strftime(text, sizeof text, "%Y%m%d-%H%M%S", gmtime_r(&seconds, &date));
    return alloc_format("%s-%03d", text, (int)(now % NS_PER_SECOND / NS_PER_MS));
}

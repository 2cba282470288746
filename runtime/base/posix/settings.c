#include "base/posix/settings.h"

#include <stdlib.h>

#include "base/alloc.h"

const char *absolute_setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && value[0] == '/' ? value : NULL;
}

char *xdg_folder(const char *variable, const char *below_home)
{
    const char *folder = absolute_setting(variable);
    const char *home = absolute_setting("HOME");
    return folder ? alloc_string(folder) : home ? alloc_format("%s/%s", home, below_home) : NULL;
}

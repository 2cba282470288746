#include "base/os_upkeep.h"

#include "base/os_files.h"
#include "base/os_threads.h"
#include "base/path.h"

strings_t os_paths_in(const char *folder)
{
    strings_t names = {0};
    strings_t paths = {0};
    problem_t ignored;
    if (os_list_folder(folder, &names, &ignored)) {
        for (size_t i = 0; i < names.count; i++) {
            strings_add_format(&paths, "%s/%s", folder, names.items[i]);
        }
    }
    strings_free(&names);
    return paths;
}

/* A recent one may belong to a process that is still writing it. */
void os_remove_old_drafts(const char *folder)
{
    int64_t an_hour_ago_ns = os_calendar_ns() - 3600 * NS_PER_SECOND;
    strings_t paths = os_paths_in(folder);
    for (size_t i = 0; i < paths.count; i++) {
        os_file_info_t info;
        if (!strncmp(path_name(paths.items[i]), OS_DRAFT_PREFIX, strlen(OS_DRAFT_PREFIX)) &&
            os_file_info(paths.items[i], &info) && info.modified_ns < an_hour_ago_ns) {
            os_remove_file(paths.items[i]);
        }
    }
    strings_free(&paths);
}

#include "base/os_upkeep.h"

#include "base/os_files.h"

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

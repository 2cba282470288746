/* What unit tests use of system/folders.h, which cartc itself has only for Linux. */
#include "system/folders.h"

#include "base/os_threads.h"
#include "base/windows/win32.h"

char *os_make_temporary_folder(const char *parent, problem_t *problem)
{
    char *path = alloc_format("%s/scratch-%llx", parent ? parent : ".", os_random_seed());
    if (!os_make_folders(path, problem)) {
        free(path);
        return NULL;
    }
    return path;
}

void os_remove_tree(const char *path)
{
    strings_t paths = os_paths_in(path);
    for (size_t i = 0; i < paths.count; i++) {
        os_remove_tree(paths.items[i]);
    }
    strings_free(&paths);
    os_remove_file(path);
    wchar_t *wide = wide_from_path(path);
    RemoveDirectoryW(wide);
    free(wide);
}

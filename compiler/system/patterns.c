#include "system/patterns.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "base/os_files.h"

/* `folder` is empty, or ends with a slash. */
static void find_in(const char *folder, const char *pattern, strings_t *paths);

static strings_t names_in(const char *folder)
{
    strings_t names = {0};
    problem_t ignored;
    if (!os_list_folder(*folder ? folder : ".", &names, &ignored)) {
        strings_free(&names);
    }
    return names;
}

static void find_below(const char *path, const char *pattern, strings_t *paths)
{
    char *folder = alloc_format("%s/", path);
    find_in(folder, pattern, paths);
    free(folder);
}

static void find_at_any_depth(const char *folder, const char *pattern, strings_t *paths)
{
    const char *rest = pattern + strspn(pattern, "*");
    find_in(folder, *rest == '/' && rest[1] ? rest + 1 : *rest == '/' ? "*" : rest - 1, paths);
    strings_t names = names_in(folder);
    for (size_t i = 0; i < names.count; i++) {
        char *path = alloc_format("%s%s", folder, names.items[i]);
        struct stat info;
        if (names.items[i][0] != '.' && !lstat(path, &info) && S_ISDIR(info.st_mode)) {
            find_below(path, pattern, paths);
        }
        free(path);
    }
    strings_free(&names);
}

static bool matches(const char *part, const char *name)
{
    bool is_backup = strchr("~#", name[strlen(name) - 1]);
    return !strcmp(part, name) || (!is_backup && !fnmatch(part, name, FNM_PERIOD));
}

static void take(const char *folder, const char *name, const char *rest, bool takes_folder,
                 strings_t *paths)
{
    char *path = alloc_format("%s%s", folder, name);
    os_file_info_t info;
    if (*rest) {
        find_below(path, rest, paths);
    } else if (os_file_info(path, &info) && !info.is_folder) {
        strings_add(paths, path);
    } else if (takes_folder) {
        find_below(path, "**", paths);
    }
    free(path);
}

static void find_in(const char *folder, const char *pattern, strings_t *paths)
{
    if (!strncmp(pattern, "**", 2)) {
        find_at_any_depth(folder, pattern, paths);
        return;
    }
    size_t size = strcspn(pattern, "/");
    char *part = alloc_format("%.*s", (int)size, pattern);
    const char *rest = pattern + size + strspn(pattern + size, "/");
    if (strpbrk(part, "*?[")) {
        strings_t names = names_in(folder);
        for (size_t i = 0; i < names.count; i++) {
            if (matches(part, names.items[i])) {
                take(folder, names.items[i], rest, false, paths);
            }
        }
        strings_free(&names);
    } else {
        take(folder, part, rest, true, paths);
    }
    free(part);
}

void patterns_find(const char *pattern, strings_t *paths)
{
    if (*pattern) {
        find_in("", pattern, paths);
    }
}

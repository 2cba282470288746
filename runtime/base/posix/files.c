#include "base/os_files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/posix/settings.h"
#include "base/system.h"

size_t os_root_size(const char *path)
{
    return path[0] == '/';
}

bool os_is_separator(char character)
{
    return character == '/';
}

char *os_legal_name(const char *wanted)
{
    return alloc_string(wanted);
}

bool os_seek_stream(FILE *stream, uint64_t offset)
{
    return !fseeko(stream, (off_t)offset, SEEK_SET);
}

bool os_move(const char *from, const char *to)
{
    return !rename(from, to);
}

void system_take_permissions(int draft, const char *path)
{
    struct stat old;
    if (!stat(path, &old)) {
        fchmod(draft, old.st_mode & 0666); /* fails only where files have no permissions */
    }
}

void system_sync_move(const char *path)
{
    char *folder_path = path_folder(path);
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(folder_path);
}

void os_remove_file(const char *path)
{
    unlink(path);
}

bool os_file_info(const char *path, os_file_info_t *info)
{
    struct stat found;
    if (stat(path, &found)) {
        return false;
    }
    if (info) {
        *info = (os_file_info_t){
            .is_folder = S_ISDIR(found.st_mode),
            .is_regular = S_ISREG(found.st_mode),
            .size = (uint64_t)found.st_size,
            .modified_ns = (int64_t)((uint64_t)found.st_mtim.tv_sec * 1000000000 +
                                     (uint64_t)found.st_mtim.tv_nsec),
        };
    }
    return true;
}

bool os_is_same_file(const char *left, const char *right)
{
    struct stat first;
    struct stat second;
    return !stat(left, &first) && !stat(right, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *os_real_path(const char *path)
{
    return realpath(path, NULL);
}

bool os_list_folder(const char *path, strings_t *names, problem_t *problem)
{
    DIR *folder = opendir(path);
    if (!folder) {
        return os_file_failure(problem, "list", path);
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            strings_add(names, entry->d_name);
        }
    }
    closedir(folder);
    strings_sort(names);
    return true;
}

bool system_is_standard_output(const char *path)
{
    return os_is_same_file(path, "/dev/stdout");
}

bool system_make_folder(const char *path)
{
    return !mkdir(path, 0777) || errno == EEXIST;
}

char *os_data_folder(void)
{
    return xdg_folder("XDG_DATA_HOME", ".local/share");
}

char *os_executable_path(void)
{
    return os_real_path("/proc/self/exe");
}

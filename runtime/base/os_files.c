#include "base/os_files.h"

#include <errno.h>

#include "base/path.h"
#include "base/system.h"

bool os_file_failure(problem_t *problem, const char *action, const char *path)
{
    bool is_bad_path = errno == ENOENT || errno == ENOTDIR || errno == EISDIR ||
                       errno == ENAMETOOLONG || errno == ELOOP;
    return FAIL(problem, is_bad_path ? STATUS_BAD_INPUT : STATUS_SYSTEM, "%s: cannot %s it: %s",
                path, action, system_error_text(errno));
}

bool os_input_failure(problem_t *problem, const char *path)
{
    os_file_failure(problem, "read", path);
    problem->status = STATUS_BAD_INPUT;
    return false;
}

static bool too_large(problem_t *problem, const char *path, size_t limit)
{
    bool in_mebibytes = limit && limit % (1 << 20) == 0;
    return FAIL(problem, STATUS_BAD_INPUT, "%s: the file is larger than the limit of %zu %s", path,
                in_mebibytes ? limit >> 20 : limit, in_mebibytes ? "MiB" : "bytes");
}

static bool read_all(int file, const char *path, size_t limit, buffer_t *contents,
                     problem_t *problem)
{
    uint64_t size;
    size_t expected = system_regular_size(file, &size) ? size : 0;
    size_t start = contents->size;
    while (expected <= limit && contents->size - start <= limit) {
        size_t done = contents->size - start;
        ssize_t got = system_read(file, contents, expected > done ? expected - done + 1 : 4096);
        if (got <= 0) {
            return !got || os_file_failure(problem, "read", path);
        }
    }
    return too_large(problem, path, limit);
}

bool os_read_file(const char *path, size_t limit, buffer_t *contents, problem_t *problem)
{
    int file = system_open(path, O_RDONLY, 0);
    if (file < 0) {
        return os_input_failure(problem, path);
    }
    bool ok = read_all(file, path, limit, contents, problem);
    close(file);
    return ok;
}

FILE *os_open_stream(const char *path, problem_t *problem)
{
    os_file_info_t info;
    if (os_file_info(path, &info) && !info.is_regular) {
        problem_set(problem, STATUS_BAD_INPUT, "%s: it is a %s, not a file", path,
                    info.is_folder ? "folder" : "pipe or device");
        return NULL;
    }
    int file = system_open(path, O_RDONLY, 0);
    if (file < 0) {
        os_input_failure(problem, path);
        return NULL;
    }
    FILE *stream = fdopen(file, "rb");
    if (!stream) {
        alloc_failed("memory");
    }
    return stream;
}

bool os_check_destination(const char *path, problem_t *problem)
{
    os_file_info_t info;
    if (!path) {
        return true;
    }
    if (os_file_info(path, &info)) {
        return !info.is_folder || FAIL(problem, STATUS_BAD_INPUT, "%s: it is a folder", path);
    }
    char *folder = path_folder(path);
    bool ok = (os_file_info(folder, &info) && info.is_folder) ||
              FAIL(problem, STATUS_BAD_INPUT, "%s: there is no folder %s", path, folder);
    free(folder);
    return ok;
}

bool os_make_folders(const char *path, problem_t *problem)
{
    os_file_info_t info;
    if (os_file_info(path, &info)) {
        errno = ENOTDIR;
        return info.is_folder || os_file_failure(problem, "make a folder of", path);
    }
    char *parent = path_folder(path);
    bool ok = !strcmp(parent, path) || os_make_folders(parent, problem);
    free(parent);
    return ok && (system_make_folder(path) || os_file_failure(problem, "create", path));
}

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

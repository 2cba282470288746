#include "base/os_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/posix/settings.h"
#include "base/posix/transfer.h"

bool os_file_failure(problem_t *problem, const char *action, const char *path)
{
    bool is_bad_path = errno == ENOENT || errno == ENOTDIR || errno == EISDIR ||
                       errno == ENAMETOOLONG || errno == ELOOP;
    return FAIL(problem, is_bad_path ? STATUS_BAD_INPUT : STATUS_SYSTEM, "%s: cannot %s it: %s",
                path, action, strerror(errno));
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
    struct stat info;
    size_t expected = !fstat(file, &info) && S_ISREG(info.st_mode) ? (size_t)info.st_size : 0;
    size_t start = contents->size;
    while (expected <= limit && contents->size - start <= limit) {
        size_t done = contents->size - start;
        ssize_t got = transfer_read(file, contents, expected > done ? expected - done + 1 : 4096);
        if (got <= 0) {
            return !got || os_file_failure(problem, "read", path);
        }
    }
    return too_large(problem, path, limit);
}

bool os_read_file(const char *path, size_t limit, buffer_t *contents, problem_t *problem)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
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
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        os_input_failure(problem, path);
    }
    return stream;
}

static bool write_and_close(int file, bytes_t contents, bool synced)
{
    bool ok = transfer_write(file, contents, ON_STOP_PERSIST) && (!synced || !fsync(file));
    int cause = errno;
    if (close(file) && ok) {
        return false;
    }
    errno = cause;
    return ok;
}

/* A rename outlives a power cut only once its folder is synced. */
static void sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static bool replace_file(const char *path, bytes_t contents, unsigned flags)
{
    static atomic_uint serial;
    char *folder = path_folder(path);
    char *draft = NULL;
    int file;
    do {
        free(draft);
        draft = alloc_format("%s/" OS_DRAFT_PREFIX "%ld-%u", folder, (long)getpid(), serial++);
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    flags & OS_WRITE_EXECUTABLE ? 0777 : 0666);
    } while (file < 0 && errno == EEXIST);
    struct stat old;
    if (file >= 0 && !(flags & OS_WRITE_EXECUTABLE) && !stat(path, &old)) {
        fchmod(file, old.st_mode & 0666); /* fails only where files have no permissions */
    }
    bool synced = flags & OS_WRITE_SYNCED;
    bool ok = file >= 0 && write_and_close(file, contents, synced) && !rename(draft, path);
    int cause = errno;
    if (!ok) {
        unlink(draft);
    } else if (synced) {
        sync_folder(folder);
    }
    free(draft);
    free(folder);
    errno = cause;
    return ok;
}

bool os_write_file(const char *path, bytes_t contents, unsigned flags, problem_t *problem)
{
    os_file_info_t info;
    bool is_output = os_is_same_file(path, "/dev/stdout");
    if (is_output) {
        fflush(stdout);
    }
    if (is_output || (os_file_info(path, &info) && !info.is_regular)) {
        int file =
            is_output ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
        return (file >= 0 && write_and_close(file, contents, false)) ||
               os_file_failure(problem, "write", path);
    }
    char *target = os_real_path(path);
    bool ok = replace_file(target ? target : path, contents, flags) ||
              os_file_failure(problem, "write", path);
    free(target);
    return ok;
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
    return ok &&
           (!mkdir(path, 0777) || errno == EEXIST || os_file_failure(problem, "create", path));
}

char *os_data_folder(void)
{
    return xdg_folder("XDG_DATA_HOME", ".local/share");
}

char *os_executable_path(void)
{
    return os_real_path("/proc/self/exe");
}

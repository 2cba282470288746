#include "base/os_output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os_files.h"
#include "base/posix/transfer.h"

struct os_output {
    int file;
    bool is_seekable;
    char *path;
};

static os_output_t *open_with(const char *path, int flag, problem_t *problem)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flag, 0666);
    if (file < 0) {
        os_file_failure(problem, "write", path);
        return NULL;
    }
    struct stat info;
    os_output_t *output = alloc_zeroed(1, sizeof *output);
    *output = (os_output_t){file, !fstat(file, &info) && S_ISREG(info.st_mode), alloc_string(path)};
    return output;
}

os_output_t *os_output_open(const char *path, problem_t *problem)
{
    return open_with(path, O_TRUNC, problem);
}

os_output_t *os_output_open_to_append(const char *path, problem_t *problem)
{
    os_output_t *output = open_with(path, O_APPEND, problem);
    if (!output || !output->is_seekable) {
        return output;
    }
    output->is_seekable = false;
    /* Some network file systems have no locks, and are used without. */
    if (!flock(output->file, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK) {
        return output;
    }
    if (os_output_close(output, problem)) {
        problem_set(problem, STATUS_BAD_INPUT,
                    "%s: another process is writing it; give each a file of its own", path);
    }
    return NULL;
}

bool os_output_is_seekable(const os_output_t *output)
{
    return output->is_seekable;
}

bool os_output_write(os_output_t *output, uint64_t offset, bytes_t bytes, problem_t *problem)
{
    bool is_placed = !output->is_seekable || lseek(output->file, (off_t)offset, SEEK_SET) >= 0;
    return (is_placed && transfer_write(output->file, bytes, ON_STOP_PERSIST)) ||
           os_file_failure(problem, "write", output->path);
}

bool os_output_truncate(os_output_t *output, uint64_t size, problem_t *problem)
{
    return !ftruncate(output->file, (off_t)size) ||
           os_file_failure(problem, "shorten", output->path);
}

bool os_output_sync(os_output_t *output, problem_t *problem)
{
    /* A pipe or a device has nothing to sync. */
    return !fsync(output->file) || errno == EINVAL ||
           os_file_failure(problem, "write", output->path);
}

bool os_output_close(os_output_t *output, problem_t *problem)
{
    bool ok = !close(output->file) || os_file_failure(problem, "write", output->path);
    free(output->path);
    free(output);
    return ok;
}

#include "base/os_output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os_files.h"

struct os_output {
    int file;
    bool is_seekable;
    char *path;
};

os_output_t *os_output_open(const char *path, problem_t *problem)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        os_file_failure(problem, "write", path);
        return NULL;
    }
    struct stat info;
    os_output_t *output = alloc_zeroed(1, sizeof *output);
    *output = (os_output_t){file, !fstat(file, &info) && S_ISREG(info.st_mode), alloc_string(path)};
    return output;
}

bool os_output_is_seekable(const os_output_t *output)
{
    return output->is_seekable;
}

bool os_output_write(os_output_t *output, uint64_t offset, bytes_t bytes, problem_t *problem)
{
    for (size_t done = 0; done < bytes.size;) {
        const uint8_t *from = bytes.data + done;
        size_t size = bytes.size - done;
        ssize_t written = output->is_seekable
                              ? pwrite(output->file, from, size, (off_t)(offset + done))
                              : write(output->file, from, size);
        if (written < 0 && errno != EINTR) {
            return os_file_failure(problem, "write", output->path);
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool os_output_truncate(os_output_t *output, uint64_t size, problem_t *problem)
{
    return !ftruncate(output->file, (off_t)size) ||
           os_file_failure(problem, "shorten", output->path);
}

bool os_output_close(os_output_t *output, problem_t *problem)
{
    bool ok = !close(output->file) || os_file_failure(problem, "write", output->path);
    free(output->path);
    free(output);
    return ok;
}

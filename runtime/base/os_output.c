#include "base/os_output.h"

#include "base/os_files.h"
#include "base/system.h"

struct os_output {
    int file;
    bool is_seekable;
    char *path;
};

static os_output_t *open_with(const char *path, int flag, problem_t *problem)
{
    int file = system_open(path, O_WRONLY | O_CREAT | flag, 0666);
    if (file < 0) {
        os_file_failure(problem, "write", path);
        return NULL;
    }
    uint64_t size;
    os_output_t *output = alloc_zeroed(1, sizeof *output);
    *output = (os_output_t){file, system_regular_size(file, &size), alloc_string(path)};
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
    if (system_lock(output->file)) {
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
    bool is_placed = !output->is_seekable || system_seek(output->file, offset);
    return (is_placed && system_write(output->file, bytes, ON_STOP_PERSIST)) ||
           os_file_failure(problem, "write", output->path);
}

bool os_output_truncate(os_output_t *output, uint64_t size, problem_t *problem)
{
    return system_truncate(output->file, size) || os_file_failure(problem, "shorten", output->path);
}

bool os_output_sync(os_output_t *output, problem_t *problem)
{
    return system_sync(output->file) || os_file_failure(problem, "write", output->path);
}

bool os_output_close(os_output_t *output, problem_t *problem)
{
    bool ok = !close(output->file) || os_file_failure(problem, "write", output->path);
    free(output->path);
    free(output);
    return ok;
}

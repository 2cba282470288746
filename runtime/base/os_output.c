#include "base/os_output.h"

#include "base/os_files.h"
#include "base/system.h"

struct os_output {
    int file;
    bool is_seekable;
    char *path;
};

static os_output_t *open_alone(const char *path, int flag, problem_t *problem)
{
    int file = system_open(path, O_WRONLY | O_CREAT | flag, 0666);
    if (file < 0) {
        os_file_failure(problem, "write", path);
        return NULL;
    }
    uint64_t size;
    bool is_regular = system_regular_size(file, &size);
    if (is_regular && !system_lock(file)) {
        close(file);
        problem_set(problem, STATUS_BAD_INPUT,
                    "%s: another process is writing it; give each a file of its own", path);
        return NULL;
    }
    os_output_t *output = alloc_zeroed(1, sizeof *output);
    *output = (os_output_t){file, is_regular && flag != O_APPEND, alloc_string(path)};
    return output;
}

/* The file is emptied only once it is known to be no other process's. */
os_output_t *os_output_open(const char *path, problem_t *problem)
{
    os_output_t *output = open_alone(path, 0, problem);
    if (output && output->is_seekable && !os_output_truncate(output, 0, problem)) {
        close(output->file);
        free(output->path);
        free(output);
        return NULL;
    }
    return output;
}

os_output_t *os_output_open_to_append(const char *path, problem_t *problem)
{
    return open_alone(path, O_APPEND, problem);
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

/* A web page reads one file, which its script offers. What it writes a piece at a time goes to the
 * script, with the path as its kind. */
#include <wchar.h>

#include "base/os_files.h"
#include "base/os_output.h"
#include "base/os_streams.h"
#include "base/web/browser.h"

struct os_output {
    const char *kind;
};

static bytes_t offered;

void browser_offer_file(bytes_t contents)
{
    offered = contents;
}

FILE *os_open_stream(const char *path, problem_t *problem)
{
    FILE *stream = offered.size ? fmemopen((void *)offered.data, offered.size, "r") : NULL;
    if (!stream) {
        problem_set(problem, STATUS_BAD_INPUT, "%s: it is empty", path);
    }
    return stream;
}

bool os_seek_stream(FILE *stream, uint64_t offset)
{
    return !fseeko(stream, (off_t)offset, SEEK_SET);
}

os_output_t *os_output_open(const char *path, problem_t *problem)
{
    (void)problem;
    os_output_t *output = alloc_zeroed(1, sizeof *output);
    output->kind = path;
    return output;
}

bool os_output_is_seekable(const os_output_t *output)
{
    (void)output;
    return true;
}

/* The file ends where the write does. */
bool os_output_write(os_output_t *output, uint64_t offset, bytes_t bytes, problem_t *problem)
{
    (void)problem;
    browser_give(output->kind, offset, bytes);
    return true;
}

bool os_output_truncate(os_output_t *output, uint64_t size, problem_t *problem)
{
    return os_output_write(output, size, (bytes_t){0}, problem);
}

bool os_output_close(os_output_t *output, problem_t *problem)
{
    (void)problem;
    free(output);
    return true;
}

bool os_write_file(const char *path, bytes_t contents, unsigned flags, problem_t *problem)
{
    (void)contents, (void)flags;
    return FAIL(problem, STATUS_SYSTEM, "%s: a web page cannot write files", path);
}

bool os_make_folders(const char *path, problem_t *problem)
{
    return os_write_file(path, (bytes_t){0}, 0, problem);
}

size_t os_root_size(const char *path)
{
    return path[0] == '/';
}

bool os_is_separator(char character)
{
    return character == '/';
}

int os_character_width(uint32_t character)
{
    int width = wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

#include "system/lines.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/os_files.h"
#include "base/system.h"
#include "base/text.h"

enum { CHUNK_SIZE = 1 << 16 };

typedef struct {
    const char *path;
    size_t limit;
    bool (*visit)(void *context, const os_line_t *line, problem_t *problem);
    void *context;
    buffer_t pending;
    os_line_t line;
} line_reader_t;

static bool is_within_limit(const line_reader_t *reader, size_t size, problem_t *problem)
{
    return size <= reader->limit ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s:%" PRIu64 ": the line is longer than the limit of %zu bytes", reader->path,
                reader->line.number, reader->limit);
}

static bool visit_ended_lines(line_reader_t *reader, problem_t *problem)
{
    bytes_t rest = buffer_bytes(&reader->pending);
    os_line_t *line = &reader->line;
    while (text_split(rest, '\n', &line->text, &rest)) {
        if (!is_within_limit(reader, line->text.size, problem) ||
            !reader->visit(reader->context, line, problem)) {
            return false;
        }
        line->number++;
        line->offset += line->text.size + 1;
    }
    memmove(reader->pending.data, rest.data, rest.size);
    buffer_truncate(&reader->pending, rest.size);
    return is_within_limit(reader, rest.size, problem);
}

static bool read_to_end(int file, line_reader_t *reader, problem_t *problem)
{
    for (ssize_t got = 1; got;) {
        got = system_read(file, &reader->pending, CHUNK_SIZE);
        if (got < 0) {
            return os_file_failure(problem, "read", reader->path);
        }
        if (!visit_ended_lines(reader, problem)) {
            return false;
        }
    }
    reader->line.text = buffer_bytes(&reader->pending);
    reader->line.is_ended = false;
    return !reader->pending.size || reader->visit(reader->context, &reader->line, problem);
}

bool os_read_lines(const char *path, size_t limit,
                   bool (*visit)(void *context, const os_line_t *line, problem_t *problem),
                   void *context, problem_t *problem)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return os_input_failure(problem, path);
    }
    line_reader_t reader = {path, limit, visit, context, {0}, {.number = 1, .is_ended = true}};
    bool ok = read_to_end(file, &reader, problem);
    buffer_free(&reader.pending);
    close(file);
    return ok;
}

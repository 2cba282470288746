#include "base/archive.h"

static const char *const cut_short = "the state is cut short";

void archive_bytes(archive_t *archive, void *data, size_t size)
{
    if (!size) {
        return;
    }
    if (!archive_is_loading(archive)) {
        buffer_add(archive->out, data, size);
    } else if (archive_require(archive, size <= archive->in.size, cut_short)) {
        memcpy(data, archive->in.data, size);
        archive->in = (bytes_t){archive->in.data + size, archive->in.size - size};
    } else {
        memset(data, 0, size);
    }
}

void archive_bool(archive_t *archive, bool *value)
{
    uint8_t byte = !archive_is_loading(archive) && *value;
    ARCHIVE_NUMBER(archive, &byte);
    archive_require(archive, byte <= 1, "a flag is neither true nor false");
    *value = byte == 1;
}

void archive_at_most(archive_t *archive, uint32_t *value, uint32_t most, const char *error)
{
    ARCHIVE_NUMBER(archive, value);
    if (archive_is_loading(archive) && !archive_require(archive, *value <= most, error)) {
        *value = 0;
    }
}

void archive_buffer(archive_t *archive, buffer_t *buffer, size_t limit)
{
    uint32_t size = (uint32_t)buffer->size;
    ARCHIVE_NUMBER(archive, &size);
    if (archive_is_loading(archive)) {
        buffer_truncate(buffer, 0);
        if (archive_require(archive, size <= limit, "a field is longer than its limit") &&
            archive_require(archive, size <= archive->in.size, cut_short)) {
            buffer_extend(buffer, size);
        }
    }
    archive_bytes(archive, buffer->data, buffer->size);
}

bool archive_finish(archive_t *archive, problem_t *problem)
{
    return archive_require(archive, !archive->in.size, "the state has bytes left over") ||
           FAIL(problem, STATUS_BAD_INPUT, "%s", archive->error);
}

#include "player/line_reader.h"

#include "base/os_program.h"
#include "base/os_streams.h"
#include "base/text.h"

/* Takes up to the next newline; or, without one, all that there is if that can no longer become a
 * line within the limit. Returns whether it took anything. */
static bool take(line_reader_t *reader, bytes_t *line, bool *is_whole)
{
    size_t size = reader->pending.size - reader->taken;
    if (!size) {
        return false;
    }
    const uint8_t *start = reader->pending.data + reader->taken;
    const uint8_t *end = memchr(start + reader->searched, '\n', size - reader->searched);
    *is_whole = end || reader->has_ended;
    if (!*is_whole && size <= TEXT_LINE_LIMIT + strlen("\r")) {
        reader->searched = size;
        return false;
    }
    *line = (bytes_t){start, end ? (size_t)(end - start) : size};
    reader->taken += line->size + (end != NULL);
    reader->searched = 0;
    line->size -= line->size && start[line->size - 1] == '\r';
    return true;
}

static bool refill(line_reader_t *reader, problem_t *problem)
{
    if (reader->taken) {
        size_t left = reader->pending.size - reader->taken;
        memmove(reader->pending.data, reader->pending.data + reader->taken, left);
        buffer_truncate(&reader->pending, left);
        reader->taken = 0;
    }
    os_stream_result_t result = os_read_input(&reader->pending, problem);
    reader->has_ended = result == OS_STREAM_ENDED;
    return result != OS_STREAM_FAILED;
}

line_result_t line_reader_next(line_reader_t *reader, bytes_t *line, problem_t *problem)
{
    while (!os_stop_requested()) {
        bool is_whole;
        if (!take(reader, line, &is_whole)) {
            if (reader->has_ended) {
                break;
            }
            if (!refill(reader, problem)) {
                return LINE_FAILED;
            }
            continue;
        }
        if (!reader->has_checked_encoding &&
            !text_check_encoding(buffer_bytes(&reader->pending), problem)) {
            problem_add_context(problem, "standard input");
            return LINE_WRONG_ENCODING;
        }
        reader->has_checked_encoding = true;
        bool was_skipping = reader->is_skipping;
        reader->is_skipping = !is_whole;
        if (was_skipping) {
            continue;
        }
        if (line->size > TEXT_LINE_LIMIT) {
            problem_set(problem, STATUS_BAD_INPUT, "the line is longer than the limit of 1 MiB");
            return LINE_TOO_LONG;
        }
        *line = text_trimmed(text_without_mark(*line));
        return LINE_READ;
    }
    return LINE_NONE;
}

void line_reader_free(line_reader_t *reader)
{
    buffer_free(&reader->pending);
}

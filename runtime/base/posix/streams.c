#include "base/os_streams.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/os_threads.h"

enum { READ_SIZE = 1 << 16 };

static int output = STDOUT_FILENO;

void os_reserve_output(void)
{
    if (output == STDOUT_FILENO) {
        output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
}

/* After a failed transfer: OK if it is worth trying again. */
static os_stream_result_t recover(int file, short events, const char *action, problem_t *problem)
{
    if (errno == EAGAIN) { /* the parent made the stream non-blocking */
        poll(&(struct pollfd){.fd = file, .events = events}, 1, -1);
    } else if (errno == EPIPE || errno == ECONNRESET) {
        return OS_STREAM_ENDED;
    } else if (errno != EINTR && !os_stop_requested()) {
        problem_set(problem, STATUS_SYSTEM, "cannot %s: %s", action, strerror(errno));
        return OS_STREAM_FAILED;
    }
    return os_stop_requested() ? OS_STREAM_ENDED : OS_STREAM_OK;
}

os_stream_result_t os_write_output(bytes_t bytes, problem_t *problem)
{
    os_stream_result_t result = OS_STREAM_OK;
    for (size_t done = 0; done < bytes.size && result == OS_STREAM_OK;) {
        ssize_t written = write(output, bytes.data + done, bytes.size - done);
        if (written < 0) {
            result = recover(output, POLLOUT, "write to standard output", problem);
        } else {
            done += (size_t)written;
        }
    }
    return result;
}

os_stream_result_t os_read_input(buffer_t *bytes, problem_t *problem)
{
    os_stream_result_t result = OS_STREAM_OK;
    size_t before = bytes->size;
    while (bytes->size == before && result == OS_STREAM_OK) {
        ssize_t got = read(STDIN_FILENO, buffer_extend(bytes, READ_SIZE), READ_SIZE);
        buffer_truncate(bytes, before + (got > 0 ? (size_t)got : 0));
        if (got < 0) {
            result = recover(STDIN_FILENO, POLLIN, "read standard input", problem);
        } else if (!got) {
            result = OS_STREAM_ENDED;
        }
    }
    return result;
}

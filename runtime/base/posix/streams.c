#include "base/os_streams.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/os_threads.h"
#include "base/posix/transfer.h"

enum { READ_SIZE = 1 << 16 };

static int output = STDOUT_FILENO;

void os_reserve_output(void)
{
    if (output == STDOUT_FILENO) {
        output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
}

static os_stream_result_t judge_failure(const char *action, problem_t *problem)
{
    if (errno == EPIPE || errno == ECONNRESET || os_stop_requested()) {
        return OS_STREAM_ENDED;
    }
    problem_set(problem, STATUS_SYSTEM, "cannot %s: %s", action, strerror(errno));
    return OS_STREAM_FAILED;
}

os_stream_result_t os_write_output(bytes_t bytes, problem_t *problem)
{
    return transfer_write(output, bytes, ON_STOP_GIVE_UP)
               ? OS_STREAM_OK
               : judge_failure("write to standard output", problem);
}

os_stream_result_t os_read_input(buffer_t *bytes, problem_t *problem)
{
    ssize_t got = transfer_read(STDIN_FILENO, bytes, READ_SIZE);
    return got > 0 ? OS_STREAM_OK
           : !got  ? OS_STREAM_ENDED
                   : judge_failure("read standard input", problem);
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

#include "base/os_streams.h"

#include <errno.h>

#include "base/os_program.h"
#include "base/system.h"

enum { READ_SIZE = 1 << 16 };

static int output = STDOUT_FILENO;

void os_reserve_output(void)
{
    if (output == STDOUT_FILENO) {
        output = system_duplicate(STDOUT_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
}

static os_stream_result_t judge_failure(const char *action, problem_t *problem)
{
    if (errno == EPIPE || errno == ECONNRESET || os_stop_requested()) {
        return OS_STREAM_ENDED;
    }
    problem_set(problem, STATUS_SYSTEM, "cannot %s: %s", action, system_error_text(errno));
    return OS_STREAM_FAILED;
}

os_stream_result_t os_write_output(bytes_t bytes, problem_t *problem)
{
    return system_write(output, bytes, ON_STOP_GIVE_UP)
               ? OS_STREAM_OK
               : judge_failure("write to standard output", problem);
}

os_stream_result_t os_read_input(buffer_t *bytes, problem_t *problem)
{
    ssize_t got = system_read(STDIN_FILENO, bytes, READ_SIZE);
    return got > 0 ? OS_STREAM_OK
           : !got  ? OS_STREAM_ENDED
                   : judge_failure("read standard input", problem);
}

#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os_files.h"
#include "base/os_program.h"
#include "base/os_threads.h"
#include "base/text.h"

enum { CAPTURE_LIMIT = 16 << 20, STREAM_COUNT = 2, POLL_MS = 20 };

struct os_process {
    pid_t id;
    bool leads_group; /* so that a compiler's own children end with it */
    bool ended;
    bool stopping;
    int64_t deadline_ns;
    int streams[STREAM_COUNT]; /* -1 once closed */
    os_result_t result;
};

static bool is_program(const char *path)
{
    os_file_info_t info;
    return os_file_info(path, &info) && info.is_regular && !access(path, X_OK);
}

/* Absolute, since the program may be run from another folder. Links stay as they are, because
 * compilers behave according to the name that they are run by. */
static char *program_at(bytes_t folder, const char *name)
{
    char *relative =
        folder.size ? alloc_format("%.*s/%s", BYTES_ARGS(folder), name) : alloc_string(name);
    char *here = relative[0] == '/' ? NULL : os_real_path(".");
    char *path = !is_program(relative) ? NULL
                 : here                ? alloc_format("%s/%s", here, relative)
                                       : alloc_string(relative);
    free(here);
    free(relative);
    return path;
}

char *os_find_program(const char *name)
{
    if (strchr(name, '/')) {
        return program_at((bytes_t){0}, name);
    }
    const char *setting = getenv("PATH");
    bytes_t rest = bytes_of_text(setting ? setting : "/usr/local/bin:/usr/bin:/bin");
    for (bool more = true; more;) {
        bytes_t folder = rest;
        more = text_split(rest, ':', &folder, &rest);
        char *path = program_at(folder, name);
        if (path) {
            return path;
        }
    }
    return NULL;
}

static const char *program_of(const os_command_t *command)
{
    return command->program ? command->program : command->argv[0];
}

/* In the child. Returns only on failure. */
static void become(const os_command_t *command, int output, int errors)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGPIPE, SIG_DFL);
    if (!command->shares_terminal) {
        setpgid(0, 0);
        int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
        if (command->is_unheard) {
            output = errors = nothing;
        }
        if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
            dup2(errors, STDERR_FILENO) < 0) {
            return;
        }
    }
    struct rlimit limit = {command->memory_limit, command->memory_limit};
    if (command->memory_limit) {
        setrlimit(RLIMIT_AS, &limit); /* fails only under a limit that is already tighter */
    }
    if (!command->folder || !chdir(command->folder)) {
        execv(program_of(command), command->argv);
    }
}

static void close_stream(int *stream)
{
    if (*stream >= 0) {
        close(*stream);
        *stream = -1;
    }
}

os_process_t *os_process_start(const os_command_t *command, problem_t *problem)
{
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    int report[2] = {-1, -1}; /* carries errno if the program cannot be run */
    bool piped =
        !pipe2(report, O_CLOEXEC) &&
        (command->shares_terminal || (!pipe2(output, O_CLOEXEC) && !pipe2(errors, O_CLOEXEC)));
    pid_t id = piped ? fork() : -1;
    int cause = errno;
    if (!id) {
        become(command, output[1], errors[1]);
        cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0 ? 126 : 127);
    }
    close_stream(&output[1]);
    close_stream(&errors[1]);
    close_stream(&report[1]);
    bool started = id > 0 && TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) == 0;
    close_stream(&report[0]);
    if (!started) {
        if (id > 0) {
            waitpid(id, NULL, 0);
        }
        close_stream(&output[0]);
        close_stream(&errors[0]);
        problem_set(problem, STATUS_SYSTEM, "%s: cannot run it: %s%s", program_of(command),
                    strerror(cause), cause == ENOEXEC ? "; was it built for another CPU?" : "");
        return NULL;
    }
    os_process_t *process = alloc_zeroed(1, sizeof *process);
    *process = (os_process_t){.id = id,
                              .leads_group = !command->shares_terminal,
                              .deadline_ns = command->deadline_ns,
                              .streams = {output[0], errors[0]}};
    return process;
}

static void send_signal(const os_process_t *process, int number)
{
    kill(process->leads_group ? -process->id : process->id, number);
}

void os_process_stop(os_process_t *process)
{
    if (!process->ended && !process->stopping) {
        process->stopping = true;
        process->deadline_ns = os_now_ns() + 2 * NS_PER_SECOND;
        send_signal(process, SIGTERM);
    }
}

static void collect(os_process_t *process, size_t stream)
{
    buffer_t *captured = stream ? &process->result.errors : &process->result.output;
    uint8_t chunk[1 << 16];
    ssize_t got = read(process->streams[stream], chunk, sizeof chunk);
    if (got > 0 && captured->size < CAPTURE_LIMIT) {
        buffer_add(captured, chunk, (size_t)got);
    } else if (!got || (got < 0 && errno != EINTR)) {
        close_stream(&process->streams[stream]);
    }
}

static bool streams_are_closed(const os_process_t *process)
{
    return process->streams[0] < 0 && process->streams[1] < 0;
}

static bool has_ended(os_process_t *process)
{
    if (os_stop_requested()) {
        os_process_stop(process);
    }
    if (!process->ended && process->deadline_ns && os_now_ns() >= process->deadline_ns) {
        process->result.timed_out = !process->stopping;
        process->deadline_ns = 0;
        send_signal(process, SIGKILL);
    }
    int status = 0;
    pid_t found =
        process->ended || !streams_are_closed(process) ? 0 : waitpid(process->id, &status, WNOHANG);
    if (found) {
        process->ended = true;
        process->result.exit_status = found > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    return process->ended;
}

int os_process_wait_any(os_process_t *const *processes, size_t count, int64_t timeout_ns)
{
    int64_t give_up_ns = os_now_ns() + timeout_ns;
    struct pollfd *polled = alloc_zeroed(count * STREAM_COUNT, sizeof *polled);
    int ended = -1;
    for (bool waiting = true; waiting && ended < 0;) {
        int wait_ms = POLL_MS;
        for (size_t i = 0; i < count * STREAM_COUNT; i++) {
            os_process_t *process = processes[i / STREAM_COUNT];
            polled[i] =
                (struct pollfd){process ? process->streams[i % STREAM_COUNT] : -1, POLLIN, 0};
            if (process && ended < 0 && has_ended(process)) {
                ended = (int)(i / STREAM_COUNT);
            } else if (process && (process->leads_group || process->stopping) &&
                       streams_are_closed(process)) {
                wait_ms = 1; /* its exit is a moment away */
            }
        }
        waiting = timeout_ns < 0 || os_now_ns() < give_up_ns;
        poll(polled, count * STREAM_COUNT, waiting && ended < 0 ? wait_ms : 0);
        for (size_t i = 0; i < count * STREAM_COUNT; i++) {
            if (polled[i].revents && processes[i / STREAM_COUNT]) {
                collect(processes[i / STREAM_COUNT], i % STREAM_COUNT);
            }
        }
    }
    free(polled);
    return ended;
}

os_result_t os_process_finish(os_process_t *process)
{
    os_process_wait_any(&process, 1, -1);
    os_result_t result = process->result;
    free(process);
    return result;
}

void os_result_free(os_result_t *result)
{
    buffer_free(&result->output);
    buffer_free(&result->errors);
}

bool os_run(const os_command_t *command, os_result_t *result, problem_t *problem)
{
    os_process_t *process = os_process_start(command, problem);
    *result = process ? os_process_finish(process) : (os_result_t){.exit_status = -1};
    return process != NULL;
}

unsigned os_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (unsigned)CPU_COUNT(&allowed);
}

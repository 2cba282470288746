#include "base/os_program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_bool stop_requested;

/* Otherwise the next file to be opened would take the number, and receive what is printed. Each is
 * opened the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/full", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

void os_begin_program(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    occupy_closed_streams();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void os_keep_message(bytes_t text)
{
    (void)text;
}

int os_end_program(status_t status)
{
    return (int)status;
}

static void note_stop_request(int number)
{
    (void)number;
    stop_requested = true;
}

void os_catch_stop_requests(void)
{
    struct sigaction action = {.sa_handler = note_stop_request};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hang_up;
    sigaction(SIGHUP, NULL, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) { /* nohup keeps its meaning */
        sigaction(SIGHUP, &action, NULL);
    }
}

bool os_stop_requested(void)
{
    return stop_requested;
}

void os_forget_stop_request(void)
{
    stop_requested = false;
}

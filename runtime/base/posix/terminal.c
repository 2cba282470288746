#include "base/os_terminal.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <wchar.h>

#include "base/held_printing.h"
#include "base/os_program.h"
#include "base/os_streams.h"
#include "base/os_threads.h"
#include "base/system.h"

/* Signal handlers use this, so all that they call here is safe in one. */
static struct {
    atomic_bool is_taken;
    atomic_bool was_resized;
    atomic_bool was_continued;
    atomic_bool wants_suspending;
    struct termios original;
    bytes_t enter;
    bytes_t leave;
    int output;
} terminal;

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

/* Text is UTF-8 whatever the user's locale. */
int os_character_width(uint32_t character)
{
    if (character < 0x80) {
        return 1;
    }
    static _Atomic locale_t utf8;
    if (!utf8) {
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    }
    locale_t usual = uselocale(utf8);
    int width = wcwidth((wchar_t)character);
    uselocale(usual);
    return width < 0 ? 1 : width;
}

bool os_terminal_write(bytes_t bytes)
{
    return system_write(terminal.output, bytes, ON_STOP_GIVE_UP);
}

/* Ctrl-C stays a signal, so that it stops even a game that never returns. */
static void enter_game_mode(void)
{
    struct termios mode = terminal.original;
    cfmakeraw(&mode);
    mode.c_lflag |= ISIG | NOFLSH;
    tcsetattr(STDIN_FILENO, TCSADRAIN, &mode);
    os_terminal_write(terminal.enter);
}

/* Unread mouse reports are dropped, or the shell would get them. */
static void leave_game_mode(void)
{
    os_terminal_write(terminal.leave);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal.original);
}

static void give_back(void)
{
    if (atomic_exchange(&terminal.is_taken, false)) {
        leave_game_mode();
        printing_release(terminal.output);
    }
}

static void on_fatal_signal(int number)
{
    give_back();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_terminal_signal(int number)
{
    if (number == SIGWINCH) {
        terminal.was_resized = true;
    } else if (number == SIGCONT) {
        terminal.was_continued = true;
    } else {
        terminal.wants_suspending = true;
    }
}

static void catch_if_default(int number, void (*handler)(int))
{
    struct sigaction action;
    if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_DFL) {
        action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK};
        sigaction(number, &action, NULL);
    }
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGABRT, SIGALRM, SIGBUS,  SIGFPE,  SIGHUP,  SIGILL,
                                SIGINT,  SIGPIPE, SIGQUIT, SIGSEGV, SIGSYS,  SIGTERM,
                                SIGTRAP, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGVTALRM};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        catch_if_default(fatal[i], on_fatal_signal);
    }
    catch_if_default(SIGWINCH, on_terminal_signal);
    catch_if_default(SIGCONT, on_terminal_signal);
    catch_if_default(SIGTSTP, on_terminal_signal);
}

bool os_terminal_take(const char *enter, const char *leave, problem_t *problem)
{
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.original)) {
        return FAIL(problem, STATUS_BAD_INPUT, "standard input and output are not a terminal");
    }
    terminal.output = system_duplicate(STDOUT_FILENO);
    if (terminal.output < 0) {
        return FAIL(problem, STATUS_SYSTEM, "cannot open the terminal: %s", strerror(errno));
    }
    terminal.enter = bytes_of_text(enter);
    terminal.leave = bytes_of_text(leave);
    FILE *scratch = tmpfile();
    printing_hold(scratch ? fileno(scratch) : -1);
    terminal.is_taken = true;
    atexit(os_terminal_release);
    catch_signals();
    enter_game_mode();
    return true;
}

void os_terminal_release(void)
{
    fflush(stdout);
    give_back();
}

os_terminal_size_t os_terminal_size(void)
{
    struct winsize size = {0};
    ioctl(terminal.output, TIOCGWINSZ, &size);
    return (os_terminal_size_t){size.ws_col, size.ws_row};
}

bool os_terminal_needs_repainting(void)
{
    return atomic_exchange(&terminal.was_resized, false);
}

static void follow_job_control(void)
{
    if (atomic_exchange(&terminal.wants_suspending, false)) {
        leave_game_mode();
        signal(SIGTSTP, SIG_DFL);
        raise(SIGTSTP);
        catch_if_default(SIGTSTP, on_terminal_signal);
        terminal.was_continued = true; /* even if no shell was there to stop for */
    }
    if (atomic_exchange(&terminal.was_continued, false) && !os_stop_requested()) {
        enter_game_mode();
        terminal.was_resized = true;
    }
}

bool os_terminal_read(buffer_t *typed, int64_t timeout_ns)
{
    follow_job_control();
    int timeout_ms = timeout_ns > 0 ? (int)((timeout_ns + NS_PER_MS - 1) / NS_PER_MS) : 0;
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, timeout_ms) <= 0) {
        return true;
    }
    uint8_t chunk[4096];
    ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk);
    if (size > 0) {
        buffer_add(typed, chunk, (size_t)size);
    }
    return size > 0 || (size < 0 && (errno == EINTR || errno == EAGAIN));
}

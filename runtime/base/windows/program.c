/* A game with a window is linked so that Windows gives it no console. It borrows the console of the
 * shell that started it, if there is one, and otherwise has only a message box to speak through. */
#include "base/os_program.h"

#include <io.h>
#include <stdatomic.h>

#include "base/alloc.h"
#include "base/log.h"
#include "base/os_streams.h"
#include "base/windows/win32.h"

#include <shellapi.h>

enum { CANCEL_PAUSE_MS = 100, KEPT_SIZE = 4096 };

static bool is_borrowing_console;
static bool closes_console; /* as its last user */
static bool is_unheard;     /* standard error leads nowhere */
static bool was_missing[3]; /* for each standard stream */
static UINT shell_code_page;
static bool catches_stop_requests;
static atomic_bool stop_requested;

static SRWLOCK kept_lock = SRWLOCK_INIT;
static char kept[KEPT_SIZE];
static size_t kept_size;

static FILE *standard_stream(int number)
{
    return number == STDIN_FILENO ? stdin : number == STDOUT_FILENO ? stdout : stderr;
}

/* A stream that was missing at the start has no descriptor, and freopen may not give it its own. */
static void reopen(int number, bool on_console)
{
    const char *device = !on_console ? "NUL" : number == STDIN_FILENO ? "CONIN$" : "CONOUT$";
    int file = open(device, O_RDWR | O_BINARY);
    if (file >= 0 && file != number) {
        dup2(file, number);
        close(file);
    }
    standard_stream(number)->_file = number;
}

static void restore_code_page(void)
{
    fflush(stdout);
    if (shell_code_page) {
        SetConsoleOutputCP(shell_code_page);
    }
}

static void prepare_streams(void)
{
    for (int number = 0; number <= STDERR_FILENO; number++) {
        _setmode(number, _O_BINARY);
    }
    setvbuf(stderr, NULL, _IONBF, 0); /* which Windows does only for a console */
    DWORD users[2];
    closes_console = os_is_terminal(stdin) && os_is_terminal(stdout) && !is_borrowing_console &&
                     GetConsoleProcessList(users, COUNT_OF(users)) == 1;
    if (os_is_terminal(stdout) || os_is_terminal(stderr)) {
        shell_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
}

/* Those that main() was given are in a code page that holds only one script. */
static void convert_arguments(int *argc, char ***argv)
{
    static strings_t arguments;
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    if (!wide) {
        alloc_failed("memory");
    }
    for (int i = 0; i < count; i++) {
        char *text = text_from_wide(wide[i]);
        strings_add(&arguments, text);
        free(text);
    }
    LocalFree(wide);
    *argc = count;
    *argv = arguments.items;
}

void os_begin_program(int *argc, char ***argv)
{
    /* Or a drive with no disk in it would put up a dialog. */
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
    for (int number = 0; number <= STDERR_FILENO; number++) {
        was_missing[number] =
            (intptr_t)handle_of(number) <= 0 || GetFileType(handle_of(number)) == FILE_TYPE_UNKNOWN;
    }
    is_borrowing_console = AttachConsole(ATTACH_PARENT_PROCESS);
    for (int number = 0; number <= STDERR_FILENO; number++) {
        if (was_missing[number]) {
            reopen(number, is_borrowing_console);
        }
    }
    is_unheard = was_missing[STDERR_FILENO] && !is_borrowing_console;
    prepare_streams();
    atexit(restore_code_page);
    convert_arguments(argc, argv);
}

void own_a_console(void)
{
    bool moves[COUNT_OF(was_missing)];
    for (int number = 0; number <= STDERR_FILENO; number++) {
        moves[number] = was_missing[number] || os_is_terminal(standard_stream(number));
    }
    bool has_console = GetConsoleCP();
    if ((has_console && !is_borrowing_console) || !moves[STDIN_FILENO] || !moves[STDOUT_FILENO]) {
        return;
    }
    restore_code_page();
    FreeConsole();
    bool is_open = AllocConsole();
    for (int number = 0; number <= STDERR_FILENO; number++) {
        if (moves[number]) {
            reopen(number, is_open);
        }
    }
    is_borrowing_console = false;
    is_unheard = moves[STDERR_FILENO] && !is_open;
    prepare_streams();
    wchar_t *title = wide_from_text(log_program_name());
    SetConsoleTitleW(title);
    free(title);
    if (catches_stop_requests) { /* a change of console forgets the handler */
        os_catch_stop_requests();
    }
}

/* Older messages make way all at once, so that none is cut in the middle. */
void os_keep_message(bytes_t text)
{
    if (!is_unheard || !text.size) {
        return;
    }
    size_t size = text.size < sizeof kept ? text.size : sizeof kept - 1;
    AcquireSRWLockExclusive(&kept_lock);
    kept_size = kept_size + size < sizeof kept ? kept_size : 0;
    memcpy(kept + kept_size, text.data, size);
    kept_size += size;
    ReleaseSRWLockExclusive(&kept_lock);
}

/* Memory may be what has run out. */
static void show_kept_messages(void)
{
    wchar_t text[KEPT_SIZE] = {0};
    wchar_t title[KEPT_SIZE] = {0};
    AcquireSRWLockExclusive(&kept_lock);
    MultiByteToWideChar(CP_UTF8, 0, kept, (int)kept_size, text, KEPT_SIZE - 1);
    ReleaseSRWLockExclusive(&kept_lock);
    MultiByteToWideChar(CP_UTF8, 0, log_program_name(), -1, title, KEPT_SIZE - 1);
    if (text[0]) {
        MessageBoxW(NULL, text, title, MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
    }
}

static void wait_for_enter(void)
{
    FlushConsoleInputBuffer(handle_of(STDIN_FILENO));
    fputs("\nPress Enter to close this window.", stdout);
    fflush(stdout);
    buffer_t line = {0};
    system_read(STDIN_FILENO, &line, KEPT_SIZE);
    buffer_free(&line);
}

int os_end_program(status_t status)
{
    static atomic_bool has_ended;
    if (stop_requested || atomic_exchange(&has_ended, true)) {
        return (int)status;
    }
    if (closes_console) {
        wait_for_enter();
    } else if (status != STATUS_OK) {
        show_kept_messages();
    }
    return (int)status;
}

/* This has a thread of its own. It never returns, since when the console is being closed that would
 * end the program at once, with the game unsaved. */
static BOOL WINAPI on_stop_request(DWORD event)
{
    (void)event;
    stop_requested = true;
    while (stop_requested) {
        Sleep(CANCEL_PAUSE_MS);
        cancel_waits();
    }
    return TRUE;
}

void os_catch_stop_requests(void)
{
    catches_stop_requests = true;
    SetConsoleCtrlHandler(on_stop_request, TRUE);
}

bool os_stop_requested(void)
{
    return stop_requested;
}

void os_forget_stop_request(void)
{
    stop_requested = false;
}

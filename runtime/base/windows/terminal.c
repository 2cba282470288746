/* The console of Windows 10 speaks the same escape sequences as other terminals, once asked to. */
#include "base/os_terminal.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/held_printing.h"
#include "base/os_streams.h"
#include "base/text.h"
#include "base/windows/win32.h"

/* Ctrl-C stays a request to stop, so that it ends even a game that never returns. The extended
 * flags are those that have the mouse select text, and are all left off. */
#define GAME_INPUT_MODE \
    (ENABLE_PROCESSED_INPUT | ENABLE_VIRTUAL_TERMINAL_INPUT | ENABLE_EXTENDED_FLAGS)
#define GAME_OUTPUT_MODE (ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING)

static struct {
    atomic_bool is_taken;
    DWORD original_input_mode;
    DWORD original_output_mode;
    bytes_t leave;
    int output;
    os_terminal_size_t painted_size;
    buffer_t half_typed; /* the first of the two UTF-16 units of a character */
} terminal;

bool os_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of(fileno(stream)), &mode);
}

/* Windows has no wcwidth, and knows nothing of characters beyond 16 bits. */
int os_character_width(uint32_t character)
{
    bool is_hangul = character >= 0xAC00 && character <= 0xD7A3;
    bool is_emoji = character >= 0x1F300 && character <= 0x1FAFF;
    bool is_rare_ideograph = character >= 0x20000 && character <= 0x3FFFD;
    wchar_t unit = (wchar_t)character;
    WORD type = 0;
    if (character >= 0x300 && character == unit) {
        GetStringTypeW(CT_CTYPE3, &unit, 1, &type);
    }
    bool is_wide = is_hangul || is_emoji || is_rare_ideograph ||
                   (type & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA) &&
                    !(type & C3_HALFWIDTH));
    return is_wide ? 2 : (type & (C3_NONSPACING | C3_ALPHA)) == C3_NONSPACING ? 0 : 1;
}

bool os_terminal_write(bytes_t bytes)
{
    return system_write(terminal.output, bytes, ON_STOP_GIVE_UP);
}

/* The C library's tmpfile would put it at the root of the drive, where few users may write. */
static int open_scratch_file(void)
{
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    if (!GetTempPathW(COUNT_OF(folder), folder) || !GetTempFileNameW(folder, L"log", 0, path)) {
        return -1;
    }
    return file_from_handle(CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL,
                                        OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL));
}

/* Unread mouse reports are dropped, or the shell would get them. */
static void give_back(void)
{
    if (atomic_exchange(&terminal.is_taken, false)) {
        os_terminal_write(terminal.leave);
        FlushConsoleInputBuffer(handle_of(STDIN_FILENO));
        SetConsoleMode(handle_of(STDIN_FILENO), terminal.original_input_mode);
        SetConsoleMode(handle_of(terminal.output), terminal.original_output_mode);
        printing_release(terminal.output);
    }
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    give_back();
    return EXCEPTION_CONTINUE_SEARCH;
}

bool os_terminal_take(const char *enter, const char *leave, problem_t *problem)
{
    own_a_console();
    HANDLE input = handle_of(STDIN_FILENO);
    HANDLE output = handle_of(STDOUT_FILENO);
    if (!GetConsoleMode(input, &terminal.original_input_mode) ||
        !GetConsoleMode(output, &terminal.original_output_mode)) {
        return FAIL(problem, STATUS_BAD_INPUT, "standard input and output are not a terminal");
    }
    terminal.output = system_duplicate(STDOUT_FILENO);
    if (terminal.output < 0) {
        return FAIL(problem, STATUS_SYSTEM, "cannot open the terminal: %s",
                    system_error_text(errno));
    }
    if (!SetConsoleMode(output, terminal.original_output_mode | GAME_OUTPUT_MODE)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "this console takes no escape sequences; turn off \"Use legacy console\" in "
                    "its properties");
    }
    SetConsoleMode(input, GAME_INPUT_MODE);
    terminal.leave = bytes_of_text(leave);
    terminal.painted_size = os_terminal_size();
    printing_hold(open_scratch_file());
    terminal.is_taken = true;
    atexit(os_terminal_release);
    SetUnhandledExceptionFilter(on_crash);
    os_terminal_write(bytes_of_text(enter));
    return true;
}

void os_terminal_release(void)
{
    fflush(stdout);
    give_back();
}

os_terminal_size_t os_terminal_size(void)
{
    CONSOLE_SCREEN_BUFFER_INFO info;
    if (!GetConsoleScreenBufferInfo(handle_of(terminal.output), &info)) {
        return (os_terminal_size_t){0};
    }
    SMALL_RECT seen = info.srWindow;
    return (os_terminal_size_t){(uint32_t)(seen.Right - seen.Left + 1),
                                (uint32_t)(seen.Bottom - seen.Top + 1)};
}

bool os_terminal_needs_repainting(void)
{
    os_terminal_size_t old = terminal.painted_size;
    terminal.painted_size = os_terminal_size();
    return terminal.painted_size.columns != old.columns || terminal.painted_size.rows != old.rows;
}

static void add_key(buffer_t *typed, const KEY_EVENT_RECORD *key)
{
    wchar_t unit = key->uChar.UnicodeChar;
    if (!key->bKeyDown || !unit) {
        return;
    }
    buffer_add(&terminal.half_typed, &unit, sizeof unit);
    if (!IS_HIGH_SURROGATE(unit)) {
        for (WORD i = 0; i < key->wRepeatCount; i++) {
            text_add_utf16(typed, buffer_bytes(&terminal.half_typed));
        }
        buffer_truncate(&terminal.half_typed, 0);
    }
}

/* By events, since reading characters would block after one that has none, such as a key's rise. */
bool os_terminal_read(buffer_t *typed, int64_t timeout_ns)
{
    HANDLE input = handle_of(STDIN_FILENO);
    DWORD waited = WaitForSingleObject(input, milliseconds_of(timeout_ns));
    if (waited == WAIT_TIMEOUT) {
        return true;
    }
    INPUT_RECORD events[256];
    DWORD count = 0;
    if (waited != WAIT_OBJECT_0 || !GetNumberOfConsoleInputEvents(input, &count) ||
        (count && !ReadConsoleInputW(input, events, COUNT_OF(events), &count))) {
        return false;
    }
    for (DWORD i = 0; i < count; i++) {
        if (events[i].EventType == KEY_EVENT) {
            add_key(typed, &events[i].Event.KeyEvent);
        }
    }
    return true;
}

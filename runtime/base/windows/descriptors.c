/* The C library only keeps the handles. Its own reads and writes would hide why they failed. */
#include <errno.h>
#include <io.h>

#include "base/alloc.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"
#include "base/windows/win32.h"

enum {
    /* An errno from here on is an error of Windows, which has better words for most of them. */
    FIRST_WINDOWS_ERRNO = 1 << 16,
    LARGEST_TRANSFER = 1 << 24,
    END_OF_TYPING = 0x1A, /* Ctrl-Z */
};

static HANDLE volatile being_read;
static HANDLE volatile being_written;

static int errno_for(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    default:
        return FIRST_WINDOWS_ERRNO + (int)LOWORD(error);
    }
}

bool with_errno(BOOL succeeded)
{
    if (!succeeded) {
        errno = errno_for(GetLastError());
    }
    return succeeded;
}

const char *system_error_text(int number)
{
    if (number < FIRST_WINDOWS_ERRNO) {
        return strerror(number);
    }
    static _Thread_local char text[1024];
    DWORD error = (DWORD)(number - FIRST_WINDOWS_ERRNO);
    wchar_t words[sizeof text / 3];
    DWORD count = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                     FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                 NULL, error, 0, words, COUNT_OF(words), NULL);
    while (count && (words[count - 1] <= L' ' || words[count - 1] == L'.')) {
        words[--count] = L'\0';
    }
    if (!count || !WideCharToMultiByte(CP_UTF8, 0, words, -1, text, sizeof text, NULL, NULL)) {
        snprintf(text, sizeof text, "Windows error %lu", error);
    }
    return text;
}

HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file); /* NOLINT(performance-no-int-to-ptr): its real type */
}

int file_from_handle(HANDLE handle)
{
    if (!with_errno(handle != INVALID_HANDLE_VALUE)) {
        return -1;
    }
    int file = _open_osfhandle((intptr_t)handle, _O_NOINHERIT);
    if (file < 0) {
        CloseHandle(handle);
    }
    return file;
}

int standard_stream_named(const char *path)
{
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!strcmp(path, names[i])) {
            return (int)i;
        }
    }
    return -1;
}

static int open_path(const char *path, int flags)
{
    DWORD access = flags & O_RDWR     ? GENERIC_READ | GENERIC_WRITE
                   : flags & O_WRONLY ? GENERIC_WRITE
                                      : GENERIC_READ;
    DWORD creation = flags & O_EXCL ? CREATE_NEW : flags & O_CREAT ? OPEN_ALWAYS : OPEN_EXISTING;
    wchar_t *wide = wide_from_path(path);
    int file = file_from_handle(
        CreateFileW(wide, access, SHARE_ALL, NULL, creation, FILE_ATTRIBUTE_NORMAL, NULL));
    free(wide);
    os_file_info_t info;
    if (file < 0 && os_file_info(path, &info) && info.is_folder) {
        errno = EISDIR;
    }
    return file;
}

/* A file that is appended to has one writer, so it is enough to start at its end. */
int system_open(const char *path, int flags, unsigned permissions)
{
    (void)permissions; /* a new file takes those of its folder */
    int stream = standard_stream_named(path);
    int file = stream >= 0 ? system_duplicate(stream) : open_path(path, flags);
    uint64_t size;
    if (file >= 0 && flags & (O_TRUNC | O_APPEND) && system_regular_size(file, &size) &&
        !(flags & O_TRUNC ? system_truncate(file, 0) : system_seek(file, size))) {
        close(file);
        return -1;
    }
    return file;
}

int system_duplicate(int file)
{
    HANDLE self = GetCurrentProcess();
    HANDLE copy;
    BOOL ok = DuplicateHandle(self, handle_of(file), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return with_errno(ok) ? file_from_handle(copy) : -1;
}

void cancel_waits(void)
{
    HANDLE handles[] = {being_read, being_written};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        if (handles[i]) {
            CancelIoEx(handles[i], NULL);
        }
    }
}

static DWORD transfer_size(size_t wanted)
{
    return wanted < LARGEST_TRANSFER ? (DWORD)wanted : LARGEST_TRANSFER;
}

bool system_write(int file, bytes_t bytes, on_stop_t on_stop)
{
    HANDLE handle = handle_of(file);
    if (on_stop == ON_STOP_GIVE_UP) {
        being_written = handle;
    }
    bool ok = true;
    DWORD written = 0;
    for (size_t done = 0; ok && done < bytes.size; done += written) {
        ok = with_errno(
            WriteFile(handle, bytes.data + done, transfer_size(bytes.size - done), &written, NULL));
    }
    if (on_stop == ON_STOP_GIVE_UP) {
        being_written = NULL;
    }
    return ok;
}

/* Before Windows 11, a console that is read as bytes loses all but ASCII. */
static bool read_console(HANDLE console, buffer_t *bytes, size_t most)
{
    wchar_t typed[4096];
    DWORD room = (DWORD)(most / 3 < COUNT_OF(typed) ? most / 3 : COUNT_OF(typed));
    DWORD count = 0;
    bool ok = with_errno(ReadConsoleW(console, typed, room, &count, NULL));
    if (ok && count && typed[0] != END_OF_TYPING) {
        text_add_utf16(bytes, (bytes_t){(const uint8_t *)typed, count * sizeof *typed});
    }
    return ok;
}

/* A socket has the type of a pipe too, but cannot be peeked at. */
static bool is_unbroken_pipe(HANDLE handle)
{
    DWORD waiting;
    return GetFileType(handle) == FILE_TYPE_PIPE &&
           PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL);
}

/* A write of nothing to a pipe is read as nothing, and is not its end. */
static bool read_bytes(HANDLE handle, buffer_t *bytes, size_t most)
{
    size_t before = bytes->size;
    DWORD room = transfer_size(most);
    DWORD got = 0;
    uint8_t *place = buffer_extend(bytes, room);
    bool ok;
    do {
        ok = with_errno(ReadFile(handle, place, room, &got, NULL) ||
                        GetLastError() == ERROR_MORE_DATA); /* part of a pipe's message */
    } while (ok && room && !got && is_unbroken_pipe(handle));
    buffer_truncate(bytes, before + got);
    return ok || errno == EPIPE; /* which is how a pipe ends */
}

ssize_t system_read(int file, buffer_t *bytes, size_t most)
{
    HANDLE handle = handle_of(file);
    size_t before = bytes->size;
    DWORD mode;
    being_read = handle;
    bool ok = GetConsoleMode(handle, &mode) ? read_console(handle, bytes, most)
                                            : read_bytes(handle, bytes, most);
    being_read = NULL;
    return ok ? (ssize_t)(bytes->size - before) : -1;
}

static bool is_on_disk(int file)
{
    return GetFileType(handle_of(file)) == FILE_TYPE_DISK;
}

bool system_regular_size(int file, uint64_t *size)
{
    LARGE_INTEGER found;
    if (!is_on_disk(file) || !GetFileSizeEx(handle_of(file), &found)) {
        return false;
    }
    *size = (uint64_t)found.QuadPart;
    return true;
}

bool system_seek(int file, uint64_t offset)
{
    LARGE_INTEGER place = {.QuadPart = (LONGLONG)offset};
    return with_errno(SetFilePointerEx(handle_of(file), place, NULL, FILE_BEGIN));
}

bool system_truncate(int file, uint64_t size)
{
    return system_seek(file, size) && with_errno(SetEndOfFile(handle_of(file)));
}

bool system_sync(int file)
{
    return !is_on_disk(file) || with_errno(FlushFileBuffers(handle_of(file)));
}

/* A lock keeps readers out too, so this one is on a byte that no file reaches. */
bool system_lock(int file)
{
    OVERLAPPED far_away = {.OffsetHigh = 1 << 30};
    return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                      &far_away) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

#include "base/os_files.h"

#include <errno.h>
#include <wchar.h>

#include "base/path.h"
#include "base/windows/win32.h"

enum { LONGEST_PATH = 32768, MOVE_ATTEMPTS = 20, MOVE_PAUSE_MS = 25 };

typedef enum { FOUND_NOTHING, FOUND_DEVICE, FOUND_ON_DISK } found_t;

bool os_seek_stream(FILE *stream, uint64_t offset)
{
    fpos_t place = (fpos_t)offset;
    return !fsetpos(stream, &place);
}

/* A file that is open cannot be replaced, and virus scanners open each new one for a moment. */
bool os_move(const char *from, const char *to)
{
    wchar_t *wide_from = wide_from_path(from);
    wchar_t *wide_to = wide_from_path(to);
    bool ok;
    for (int attempt = 1;; attempt++) {
        ok = MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
        DWORD error = GetLastError();
        bool may_pass = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
        if (with_errno(ok) || !may_pass || attempt == MOVE_ATTEMPTS) {
            break;
        }
        Sleep(MOVE_PAUSE_MS);
    }
    free(wide_from);
    free(wide_to);
    return ok;
}

/* A draft takes the permissions of its folder, as the file that it replaces did. */
void system_take_permissions(int draft, const char *path)
{
    (void)draft, (void)path;
}

/* os_move has done it. */
void system_sync_move(const char *path)
{
    (void)path;
}

void os_remove_file(const char *path)
{
    wchar_t *wide = wide_from_path(path);
    DeleteFileW(wide);
    free(wide);
}

/* With no access asked for, this is in nobody's way. The flag lets it open a folder. */
static HANDLE open_to_examine(const wchar_t *path)
{
    return CreateFileW(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static found_t examine_handle(HANDLE handle, BY_HANDLE_FILE_INFORMATION *details)
{
    return GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, details)
               ? FOUND_ON_DISK
               : FOUND_DEVICE;
}

/* A device is known by its name, since merely opening a named pipe would use it up. */
static found_t examine(const char *path, BY_HANDLE_FILE_INFORMATION *details)
{
    int stream = standard_stream_named(path);
    if (stream >= 0) {
        return examine_handle(handle_of(stream), details);
    }
    wchar_t *wide = wide_from_path(path);
    bool is_device = !wcsncmp(wide, L"\\\\.\\", 4) && !wcsstr(wide, L":\\");
    HANDLE handle = is_device ? INVALID_HANDLE_VALUE : open_to_examine(wide);
    free(wide);
    if (handle == INVALID_HANDLE_VALUE) {
        return is_device ? FOUND_DEVICE : FOUND_NOTHING;
    }
    found_t found = examine_handle(handle, details);
    CloseHandle(handle);
    return found;
}

bool os_file_info(const char *path, os_file_info_t *info)
{
    BY_HANDLE_FILE_INFORMATION details = {0};
    found_t found = examine(path, &details);
    if (found != FOUND_NOTHING && info) {
        bool is_folder = details.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        *info = (os_file_info_t){
            .is_folder = is_folder,
            .is_regular = found == FOUND_ON_DISK && !is_folder,
            .size = (uint64_t)details.nFileSizeHigh << 32 | details.nFileSizeLow,
            .modified_ns = calendar_ns_of(details.ftLastWriteTime),
        };
    }
    return found != FOUND_NOTHING;
}

bool os_is_same_file(const char *left, const char *right)
{
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    return examine(left, &first) == FOUND_ON_DISK && examine(right, &second) == FOUND_ON_DISK &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

bool system_is_standard_output(const char *path)
{
    return standard_stream_named(path) == STDOUT_FILENO || os_is_same_file(path, "/dev/stdout");
}

/* Takes what a call has put in the room, and frees that. */
static char *take_path(wchar_t *room, DWORD count)
{
    char *path = count && count < LONGEST_PATH ? path_from_wide(room) : NULL;
    free(room);
    return path;
}

static wchar_t *room_for_path(void)
{
    return alloc_zeroed(LONGEST_PATH, sizeof(wchar_t));
}

char *os_real_path(const char *path)
{
    wchar_t *wide = wide_from_path(path);
    HANDLE handle = open_to_examine(wide);
    free(wide);
    if (handle == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    wchar_t *room = room_for_path();
    DWORD count = GetFinalPathNameByHandleW(handle, room, LONGEST_PATH, VOLUME_NAME_DOS);
    CloseHandle(handle);
    return take_path(room, count);
}

bool os_list_folder(const char *path, strings_t *names, problem_t *problem)
{
    char *pattern = path_from(path, "*");
    wchar_t *wide = wide_from_path(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    /* The root of a drive has no "." to find. */
    bool ok =
        with_errno(search != INVALID_HANDLE_VALUE || GetLastError() == ERROR_FILE_NOT_FOUND) ||
        os_file_failure(problem, "list", path);
    free(wide);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE) {
        return ok;
    }
    do {
        char *name = text_from_wide(entry.cFileName);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            strings_add(names, name);
        }
        free(name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    strings_sort(names);
    return true;
}

bool system_make_folder(const char *path)
{
    wchar_t *wide = wide_from_path(path);
    bool ok = with_errno(CreateDirectoryW(wide, NULL)) || errno == EEXIST;
    free(wide);
    return ok;
}

char *os_data_folder(void)
{
    wchar_t *room = room_for_path();
    return take_path(room, GetEnvironmentVariableW(L"APPDATA", room, LONGEST_PATH));
}

char *os_executable_path(void)
{
    wchar_t *room = room_for_path();
    return take_path(room, GetModuleFileNameW(NULL, room, LONGEST_PATH));
}

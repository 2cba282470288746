/* The runtime's text is UTF-8, and that of Windows is UTF-16. */
#include <wchar.h>

#include "base/alloc.h"
#include "base/windows/win32.h"

/* A folder's path must leave room for a short name in it. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

wchar_t *wide_from_text(const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = alloc_zeroed((size_t)count + 1, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *text_from_wide(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = alloc_zeroed((size_t)size + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return !wcsncmp(text, start, wcslen(start));
}

/* The prefix \\?\ lifts the limit on length, but takes only a full path with backslashes. */
static wchar_t *with_long_prefix(wchar_t *full)
{
    bool is_on_server = starts_with(full, L"\\\\");
    const wchar_t *prefix = is_on_server ? L"\\\\?\\UNC" : L"\\\\?\\";
    size_t prefix_count = wcslen(prefix);
    wchar_t *result = alloc_zeroed(prefix_count + wcslen(full) + 1, sizeof *result);
    wmemcpy(result, prefix, prefix_count);
    wmemcpy(result + prefix_count, full + is_on_server, wcslen(full + is_on_server));
    free(full);
    return result;
}

wchar_t *wide_from_path(const char *path)
{
    wchar_t *given = wide_from_text(path);
    DWORD room = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = alloc_zeroed(room + 1, sizeof *full);
    GetFullPathNameW(given, room, full, NULL);
    free(given);
    bool has_prefix = starts_with(full, L"\\\\?\\") || starts_with(full, L"\\\\.\\");
    return has_prefix || wcslen(full) <= LONGEST_PLAIN_PATH ? full : with_long_prefix(full);
}

char *path_from_wide(const wchar_t *wide)
{
    bool is_on_server = starts_with(wide, L"\\\\?\\UNC\\");
    bool is_on_drive = starts_with(wide, L"\\\\?\\") && wide[4] && wide[5] == L':';
    char *path = text_from_wide(wide + (is_on_server ? 6 : is_on_drive ? 4 : 0));
    if (is_on_server) {
        path[0] = '/'; /* in place of the C of UNC */
    }
    for (char *at = path; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return path;
}

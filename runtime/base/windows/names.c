/* How Windows spells paths, and which names it refuses. */
#include <ctype.h>

#include "base/os_files.h"
#include "base/text.h"

bool os_is_separator(char character)
{
    return character == '/' || character == '\\';
}

/* "C:\", "C:", "\", or the "\\server\share\" of a network. */
size_t os_root_size(const char *path)
{
    if (isalpha((unsigned char)path[0]) && path[1] == ':') {
        return os_is_separator(path[2]) ? 3 : 2;
    }
    if (!os_is_separator(path[0]) || !os_is_separator(path[1])) {
        return os_is_separator(path[0]);
    }
    size_t size = 2;
    for (int separators = 0; path[size] && separators < 2; size++) {
        separators += os_is_separator(path[size]);
    }
    return size;
}

/* These mean a device in every folder, and with any extension. */
static bool names_a_device(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    static const char *const ports[] = {"com", "lpt"};
    static const char port_numbers[] = "0 1 2 3 4 5 6 7 8 9 \u00b9 \u00b2 \u00b3";
    bytes_t stem = text_trimmed((bytes_t){(const uint8_t *)name, strcspn(name, ".")});
    bool is_device = false;
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        is_device |= text_is_word(stem, devices[i]);
    }
    for (size_t i = 0; i < COUNT_OF(ports) && stem.size > 3; i++) {
        char *number = alloc_format("%.*s", (int)stem.size - 3, (const char *)stem.data + 3);
        is_device |= text_is_word((bytes_t){stem.data, 3}, ports[i]) &&
                     text_lists_word(port_numbers, number);
        free(number);
    }
    return is_device;
}

/* What Windows would refuse or drop is spelt as in a URL. */
char *os_legal_name(const char *wanted)
{
    bool is_device = names_a_device(wanted);
    bool is_utf8 = text_is_utf8(bytes_of_text(wanted));
    buffer_t name = {0};
    buffer_add_text(&name, "");
    for (const char *at = wanted; *at; at++) {
        uint8_t byte = (uint8_t)*at;
        if (byte < ' ' || strchr("<>:\"|?*%", byte) || (byte >= 0x80 && !is_utf8) ||
            (at == wanted && is_device) || (!at[1] && strchr(". ", byte))) {
            buffer_format(&name, "%%%02X", byte);
        } else {
            buffer_add_byte(&name, byte);
        }
    }
    return (char *)name.data;
}

#include "base/path.h"

#include "base/alloc.h"
#include "base/os_files.h"
#include "base/text.h"

const char *path_name(const char *path)
{
    const char *name = path + os_root_size(path);
    for (const char *at = name; *at; at++) {
        name = os_is_separator(*at) ? at + 1 : name;
    }
    return name;
}

bytes_t path_stem(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? (bytes_t){(const uint8_t *)name, (size_t)(dot - name)}
                              : bytes_of_text(name);
}

bool path_has_extension(const char *path, const char *extension_without_dot)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot && text_is_word(bytes_of_text(dot + 1), extension_without_dot);
}

char *path_folder(const char *path)
{
    size_t size = (size_t)(path_name(path) - path);
    size -= size > os_root_size(path);
    return size ? alloc_format("%.*s", (int)size, path) : alloc_string(".");
}

char *path_from(const char *folder, const char *path)
{
    size_t size = strlen(folder);
    bool needs_separator = size > os_root_size(folder) && !os_is_separator(folder[size - 1]);
    return os_root_size(path) ? alloc_string(path)
                              : alloc_format("%s%s%s", folder, needs_separator ? "/" : "", path);
}

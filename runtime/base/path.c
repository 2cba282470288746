#include "base/path.h"

#include "base/alloc.h"
#include "base/text.h"

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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
    int length = (int)(path_name(path) - path);
    return length ? alloc_format("%.*s", length > 1 ? length - 1 : 1, path) : alloc_string(".");
}

#include "hosts/libraries.h"

#include <ctype.h>

#include "api/table.h"
#include "base/os_files.h"
#include "base/path.h"

enum { OBJECT_LIMIT = 1 << 30 };

static bool is_name(const char *name)
{
    size_t size = 0;
    while (isalnum((unsigned char)name[size]) || (size && strspn(name + size, "_-+."))) {
        size++;
    }
    return size && !name[size] && !strstr(name, ".so") && !path_has_extension(name, "dll");
}

static bool add_library(const host_source_t *source, const char *name, strings_t *arguments,
                        problem_t *problem)
{
    if (!path_has_extension(name, "a")) {
        strings_add_format(arguments, "-l%s", name);
        return is_name(name) ||
               FAIL(problem, STATUS_BAD_INPUT,
                    "%s: CARTC_LIBRARY takes a name such as \"sqlite3\", or the path of a .a file, "
                    "not \"%s\"",
                    source->path, name);
    }
    char *folder = path_folder(source->path);
    char *path = *name == '/' ? alloc_string(name) : alloc_format("%s/%s", folder, name);
    char *real_path = os_real_path(path);
    bool ok = real_path ||
              FAIL(problem, STATUS_BAD_INPUT, "%s: there is no library %s", source->path, path);
    if (ok) {
        strings_add(arguments, real_path);
    }
    free(real_path);
    free(path);
    free(folder);
    return ok;
}

bool host_libraries_list(const host_source_t *source, const char *object, strings_t *arguments,
                         problem_t *problem)
{
    buffer_t file = {0};
    bool ok = os_read_file(object, OBJECT_LIMIT, &file, problem);
    const char *end = buffer_text(&file) + file.size;
    for (const char *at = buffer_text(&file);
         ok && (at = memmem(at, (size_t)(end - at), API_LIBRARY_MARK, strlen(API_LIBRARY_MARK)));) {
        at += strlen(API_LIBRARY_MARK);
        ok = add_library(source, at, arguments, problem);
    }
    buffer_free(&file);
    return ok;
}

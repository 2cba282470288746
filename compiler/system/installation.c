#include "system/installation.h"

#include "base/os_files.h"
#include "base/path.h"
#include "system/file_stamp.h"

enum { HEADER_LIMIT = 1 << 24 };

static char *find_root(void)
{
    static const char *const places[] = {"lib/cartc", "../lib/cartc"};
    char *executable = os_executable_path();
    char *folder = executable ? path_folder(executable) : NULL;
    char *root = NULL;
    for (size_t i = 0; folder && !root && i < COUNT_OF(places); i++) {
        char *path = alloc_format("%s/%s", folder, places[i]);
        root = os_real_path(path);
        free(path);
    }
    free(folder);
    free(executable);
    return root;
}

char *installation_path(const char *part, problem_t *problem)
{
    char *root = find_root();
    char *path = root ? alloc_format("%s/%s", root, part) : NULL;
    free(root);
    if (!path || !os_file_info(path, NULL)) {
        problem_set(problem, STATUS_SYSTEM,
                    "lib/cartc/%s is missing; keep the bin and lib folders of cartc together, or "
                    "install it again",
                    part);
        free(path);
        return NULL;
    }
    return path;
}

void installation_add_own_stamp(digest_t *digest)
{
    char *executable = os_executable_path();
    file_stamp_add(digest, executable ? executable : "");
    free(executable);
}

void installation_add_stamps(digest_t *digest, const char *runtime_folder)
{
    installation_add_own_stamp(digest);
    strings_t groups = os_paths_in(runtime_folder);
    for (size_t group = 0; group < groups.count; group++) {
        strings_t libraries = os_paths_in(groups.items[group]);
        for (size_t i = 0; i < libraries.count; i++) {
            file_stamp_add(digest, libraries.items[i]);
        }
        strings_free(&libraries);
    }
    strings_free(&groups);
}

void installation_add_headers(digest_t *digest, const char *folder)
{
    strings_t paths = os_paths_in(folder);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        buffer_t contents = {0};
        problem_t ignored;
        if (!strchr(path_name(path), '.')) {
            installation_add_headers(digest, path);
        } else if (path_has_extension(path, "h") &&
                   os_read_file(path, HEADER_LIMIT, &contents, &ignored)) {
            digest_add_text(digest, path_name(path));
            digest_add(digest, buffer_bytes(&contents));
        }
        buffer_free(&contents);
    }
    strings_free(&paths);
}

#include "commands/package/package.h"

#include "base/text.h"
#include "commands/package/documents.h"
#include "commands/package/libraries.h"
#include "native/link.h"
#include "system/folders.h"

#define FILE_LIMIT ((size_t)2 << 30)

static bool put(const char *folder, const char *name, const char *suffix, bytes_t contents,
                unsigned flags, problem_t *problem)
{
    char *path = alloc_format("%s/%s%s", folder, name, suffix);
    bool ok = os_file_info(path, NULL)
                  ? FAIL(problem, STATUS_BAD_INPUT,
                         "the package would hold two files called %s%s; rename the first input",
                         name, suffix)
                  : os_write_file(path, contents, flags, problem);
    free(path);
    return ok;
}

static bool put_copy(const char *folder, const char *name, const char *suffix, const char *source,
                     unsigned flags, problem_t *problem)
{
    buffer_t contents = {0};
    bool ok = os_read_file(source, FILE_LIMIT, &contents, problem) &&
              put(folder, name, suffix, buffer_bytes(&contents), flags, problem);
    buffer_free(&contents);
    return ok;
}

static bool put_documents(const package_t *package, const char *folder,
                          const library_needs_t *needs, problem_t *problem)
{
    buffer_t readme = {0};
    buffer_t launcher = {0};
    buffer_t licences = {0};
    document_readme(package, needs->glibc_minor, &readme);
    document_launcher(package, &launcher);
    /* Desktops start only a launcher that is executable. */
    bool ok = document_licences(package, &needs->carried, &licences, problem) &&
              put(folder, "LICENCES", ".txt", buffer_bytes(&licences), 0, problem) &&
              put(folder, "README", ".txt", buffer_bytes(&readme), 0, problem) &&
              put(folder, package->name, ".desktop", buffer_bytes(&launcher), OS_WRITE_EXECUTABLE,
                  problem);
    buffer_free(&licences);
    buffer_free(&launcher);
    buffer_free(&readme);
    return ok;
}

static bool fill_folder(const package_t *package, const char *folder, problem_t *problem)
{
    const char *executable = package->game->executable;
    strings_t available = {0};
    library_needs_t needs = {0};
    link_list_shared_libraries(package->toolchain, package->has_window, &available);
    bool ok =
        library_needs_find(&needs, executable, &available, problem) &&
        os_make_folders(folder, problem) &&
        put_copy(folder, package->name, "", executable, OS_WRITE_EXECUTABLE, problem) &&
        put_documents(package, folder, &needs, problem) &&
        (!package->icon || put_copy(folder, package->name, ".png", package->icon, 0, problem));
    for (size_t i = 0; ok && i < needs.carried.count; i++) {
        const char *library = needs.carried.items[i];
        ok = put_copy(folder, path_name(library), "", library, 0, problem);
    }
    strings_free(&needs.carried);
    strings_free(&available);
    return ok;
}

/* Nothing of the machine, the user or the time goes in. */
static bool make_archive(const char *parent, const char *name, const char *archive,
                         problem_t *problem)
{
    const char *const arguments[] = {"--create",
                                     "--gzip",
                                     "--format=gnu",
                                     "--sort=name",
                                     "--mtime=2000-01-01T12:00:00Z",
                                     "--owner=0",
                                     "--group=0",
                                     "--numeric-owner",
                                     "--mode=a-st,u=rwX,go=rX",
                                     "--no-unquote",
                                     "--file",
                                     archive,
                                     "--directory",
                                     parent,
                                     "--",
                                     name,
                                     NULL};
    return tool_run_utility("tar", "tar", arguments, NULL, problem);
}

bool package_write(const package_t *package, const char *output, cache_t *cache, problem_t *problem)
{
    char *parent = os_make_temporary_folder(cache_scratch(cache), problem);
    if (!parent) {
        return false;
    }
    char *folder = alloc_format("%s/%s", parent, package->name);
    char *archive = alloc_format("%s.tar.gz", parent);
    buffer_t contents = {0};
    bool ok = fill_folder(package, folder, problem) &&
              make_archive(parent, package->name, archive, problem) &&
              os_read_file(archive, FILE_LIMIT, &contents, problem) &&
              os_write_file(output, buffer_bytes(&contents), 0, problem);
    buffer_free(&contents);
    free(archive);
    free(folder);
    free(parent);
    return ok;
}

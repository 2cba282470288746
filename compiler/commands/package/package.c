#include "commands/package/package.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/text.h"
#include "commands/package/documents.h"
#include "commands/package/libraries.h"
#include "native/link.h"

#define FILE_LIMIT ((size_t)2 << 30)
enum { OLDEST_GLIBC_MINOR = 17 };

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
    buffer_t licences = {0};
    document_readme(package, needs->glibc_minor, &readme);
    bool ok = document_licences(package, &needs->carried, &licences, problem) &&
              put(folder, "LICENCES", ".txt", buffer_bytes(&licences), 0, problem) &&
              put(folder, "README", ".txt", buffer_bytes(&readme), 0, problem);
    buffer_free(&licences);
    buffer_free(&readme);
    return ok;
}

static void warn_of_glibc(const toolchain_t *toolchain, unsigned minor)
{
    char *old_glibc = link_find_old_glibc(toolchain);
    log_notice("warning: on %s the game needs glibc 2.%u, and will not start on an older Linux. To "
               "need only 2.%d, %s",
               toolchain->target->triple, minor, OLDEST_GLIBC_MINOR,
               old_glibc ? "keep its host files to the functions which that release has"
                         : "install micromamba, run build-tools/setup until it warns of "
                           "nothing, and build cartc again");
    free(old_glibc);
}

static bool put_linux_files(const package_t *package, const char *folder, library_needs_t *needs,
                            problem_t *problem)
{
    strings_t available = {0};
    link_list_shared_libraries(package->toolchain, package->has_window, &available);
    buffer_t launcher = {0};
    document_launcher(package, &launcher);
    /* Desktops start only a launcher that is executable. */
    bool ok =
        library_needs_find(needs, package->game->executable, &available, problem) &&
        put(folder, package->name, ".desktop", buffer_bytes(&launcher), OS_WRITE_EXECUTABLE,
            problem) &&
        (!package->icon || put_copy(folder, package->name, ".png", package->icon, 0, problem));
    for (size_t i = 0; ok && i < needs->carried.count; i++) {
        const char *library = needs->carried.items[i];
        ok = put_copy(folder, path_name(library), "", library, 0, problem);
    }
    if (ok && needs->glibc_minor > OLDEST_GLIBC_MINOR) {
        warn_of_glibc(package->toolchain, needs->glibc_minor);
    }
    buffer_free(&launcher);
    strings_free(&available);
    return ok;
}

const char *package_game_stem(const char *name, const target_t *target)
{
    return target->system == SYSTEM_WEB ? "index" : name;
}

bool package_lay_out(const package_t *package, const char *folder, problem_t *problem)
{
    const target_t *target = package->toolchain->target;
    library_needs_t needs = {.glibc_minor = OLDEST_GLIBC_MINOR};
    bool ok =
        os_make_folders(folder, problem) &&
        put_copy(folder, package_game_stem(package->name, target), target->game_suffix,
                 package->game->executable, target->system == SYSTEM_WEB ? 0 : OS_WRITE_EXECUTABLE,
                 problem) &&
        (target->system != SYSTEM_LINUX || put_linux_files(package, folder, &needs, problem)) &&
        put_documents(package, folder, &needs, problem);
    strings_free(&needs.carried);
    return ok;
}

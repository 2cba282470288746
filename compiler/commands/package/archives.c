#include "commands/package/archives.h"

#include <minizip/zip.h>

#include "base/os_files.h"
#include "base/path.h"
#include "system/tools.h"

/* The zip format's marks for modes as Unix has them, and for names in UTF-8. */
enum { MADE_ON_UNIX = 3 << 8 | 20, NAME_IS_UTF8 = 1 << 11 };

static bool write_tar_gz(const char *folder, const char *output, problem_t *problem)
{
    char *parent = path_folder(folder);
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
                                     output,
                                     "--directory",
                                     parent,
                                     "--",
                                     path_name(folder),
                                     NULL};
    bool ok = tool_run_utility("tar", "tar", arguments, NULL, problem);
    free(parent);
    return ok;
}

static bool add_to_zip(zipFile zip, const char *folder, const char *name, bool is_flat,
                       problem_t *problem)
{
    char *path = alloc_format("%s/%s", folder, name);
    char *member = is_flat ? alloc_string(name) : alloc_format("%s/%s", path_name(folder), name);
    char *program = os_find_program(path);
    zip_fileinfo info = {.tmz_date = {.tm_hour = 12, .tm_mday = 1, .tm_year = 2000},
                         .external_fa = (program ? 0100755ul : 0100644ul) << 16};
    buffer_t contents = {0};
    bool ok = os_read_file(path, INT32_MAX, &contents, problem) &&
              ((!zipOpenNewFileInZip4(zip, member, &info, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                      Z_BEST_COMPRESSION, 0, -MAX_WBITS, DEF_MEM_LEVEL,
                                      Z_DEFAULT_STRATEGY, NULL, 0, MADE_ON_UNIX, NAME_IS_UTF8) &&
                !zipWriteInFileInZip(zip, contents.data, (unsigned)contents.size) &&
                !zipCloseFileInZip(zip)) ||
               os_file_failure(problem, "compress", path));
    buffer_free(&contents);
    free(program);
    free(member);
    free(path);
    return ok;
}

static bool write_zip(const char *folder, bool is_flat, const char *output, problem_t *problem)
{
    zipFile zip = zipOpen64(output, APPEND_STATUS_CREATE);
    if (!zip) {
        return os_file_failure(problem, "write", output);
    }
    strings_t names = {0};
    bool ok = os_list_folder(folder, &names, problem);
    for (size_t i = 0; ok && i < names.count; i++) {
        ok = add_to_zip(zip, folder, names.items[i], is_flat, problem);
    }
    strings_free(&names);
    bool is_closed = !zipClose(zip, NULL);
    return ok && (is_closed || os_file_failure(problem, "write", output));
}

bool archive_folder(const char *folder, archive_format_t format, bool is_flat, const char *output,
                    problem_t *problem)
{
    return format == ARCHIVE_ZIP ? write_zip(folder, is_flat, output, problem)
                                 : write_tar_gz(folder, output, problem);
}

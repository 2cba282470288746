#include "commands/package/release.h"

#include "base/os_files.h"
#include "base/text.h"

static bool is_windows_device(bytes_t name)
{
    bytes_t extension;
    text_split(name, '.', &name, &extension);
    bool is_numbered = name.size == 4 && name.data[3] >= '0' && name.data[3] <= '9';
    name.size -= is_numbered;
    return is_numbered ? text_is_word(name, "com") || text_is_word(name, "lpt")
                       : text_is_word(name, "con") || text_is_word(name, "prn") ||
                             text_is_word(name, "aux") || text_is_word(name, "nul");
}

/* One that Windows can unpack. */
static char *windows_name(bytes_t wanted)
{
    buffer_t name = {0};
    buffer_add_text(&name, is_windows_device(wanted) ? "game-" : "");
    while (wanted.size) {
        uint32_t character = text_take_character(&wanted);
        const char *forbidden = wanted.size ? "<>:\"\\|?*" : "<>:\"\\|?*. ";
        bool is_forbidden =
            character < ' ' || (character < 0x80 && strchr(forbidden, (int)character));
        text_add_character(&name, is_forbidden ? '_' : character);
    }
    return (char *)name.data;
}

static char *name_after(const char *input, const target_t *target)
{
    bytes_t stem = path_stem(input);
    if (!stem.size || bytes_equal_text(stem, ".") || bytes_equal_text(stem, "..")) {
        return alloc_string("game");
    }
    return target->system == SYSTEM_WINDOWS ? windows_name(stem)
                                            : alloc_format("%.*s", BYTES_ARGS(stem));
}

static bool add_edition(release_t *release, const char *first_input, const char *target_name,
                        problem_t *problem)
{
    const target_t *target = target_named(target_name, problem);
    bool is_new = target;
    for (size_t i = 0; i < release->editions.count; i++) {
        is_new &= release->editions.items[i].target != target;
    }
    if (is_new) {
        ARRAY_PUSH(&release->editions,
                   (edition_t){target, .name = name_after(first_input, target)});
    }
    return target;
}

/* False if the name does not say. One such as game.tar.gz.tmp is a build script's draft. */
static bool names_format(const char *path, archive_format_t *format)
{
    bool is_zip = path_has_extension(path, "zip");
    bool is_tar_gz = path_has_extension(path, "gz") || path_has_extension(path, "tgz") ||
                     strstr(path_name(path), ".tar.gz.");
    *format = is_zip ? ARCHIVE_ZIP : is_tar_gz ? ARCHIVE_TAR_GZ : *format;
    return is_zip || is_tar_gz;
}

/* The end of a version, as in game-1.2, is none. */
static bool has_ending(const char *path)
{
    const char *ending = path_name(path) + path_stem(path).size;
    return ending[strspn(ending, ".0123456789")];
}

static bool choose_format(edition_t *edition, problem_t *problem)
{
    const char *path = edition->output;
    edition->format = edition->target->system == SYSTEM_LINUX ? ARCHIVE_TAR_GZ : ARCHIVE_ZIP;
    return names_format(path, &edition->format) || !has_ending(path) ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s: a package is a .tar.gz or a .zip; to name a folder, end it with /", path);
}

static bool choose_folder(release_t *release, const char *output, problem_t *problem)
{
    os_file_info_t info = {0};
    bool exists = os_file_info(output, &info);
    archive_format_t format = ARCHIVE_ZIP;
    if (info.is_folder || output[strlen(output) - 1] == '/') {
        release->folder = output;
    } else if (release->editions.count > 1) {
        release->folder = output;
        return (!exists && !names_format(output, &format) && !has_ending(output)) ||
               FAIL(problem, STATUS_BAD_INPUT,
                    "%s: each target has its own archive, so -o must name a folder, such as dist/",
                    output);
    }
    return true;
}

bool release_plan(release_t *release, const char *first_input, const strings_t *targets,
                  const char *output, problem_t *problem)
{
    *release = (release_t){0};
    bool ok = targets->count || add_edition(release, first_input, NULL, problem);
    for (size_t i = 0; ok && i < targets->count; i++) {
        ok = add_edition(release, first_input, targets->items[i], problem);
    }
    ok = ok && (!output || choose_folder(release, output, problem));
    bool names_target = release->folder || release->editions.count > 1;
    for (size_t i = 0; ok && i < release->editions.count; i++) {
        edition_t *edition = &release->editions.items[i];
        const target_t *target = edition->target;
        char *usual = alloc_format("%s%s%s%s", edition->name, names_target ? "-" : "",
                                   names_target ? target->triple : "", target->archive_suffix);
        edition->output = release->folder ? path_from(release->folder, usual)
                                          : alloc_string(output ? output : usual);
        free(usual);
        ok = choose_format(edition, problem);
    }
    return ok;
}

void release_free(release_t *release)
{
    for (size_t i = 0; i < release->editions.count; i++) {
        free(release->editions.items[i].name);
        free(release->editions.items[i].output);
    }
    free(release->editions.items);
}

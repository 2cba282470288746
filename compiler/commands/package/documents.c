#include "commands/package/documents.h"

#include "base/desktop_entry.h"
#include "base/log.h"
#include "base/os_files.h"
#include "base/text.h"
#include "timeline/key_help.h"

enum { LICENCE_LIMIT = 1 << 20, MAP_LIMIT = 1 << 30 };

static void add_heading(buffer_t *text, bytes_t heading, char underline)
{
    buffer_add_text(text, text->size ? "\n" : "");
    text_add_escaped(text, heading);
    buffer_add_byte(text, '\n');
    while (heading.size) {
        text_take_character(&heading);
        buffer_add_byte(text, (uint8_t)underline);
    }
    buffer_add_text(text, "\n\n");
}

static void add_section(buffer_t *text, const char *heading)
{
    add_heading(text, bytes_of_text(heading), '-');
}

/* With Unix line ends, whatever saved the file. */
static void add_lines(buffer_t *text, bytes_t lines)
{
    lines = text_without_mark(lines);
    for (bytes_t line; text_take_line(&lines, &line);) {
        buffer_add_bytes(text, line);
        buffer_add_byte(text, '\n');
    }
}

/* Quoted, where need be, so that a player can paste it into a shell. */
static char *shell_word(const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    if (!name[strspn(name, plain)]) {
        return alloc_string(name);
    }
    buffer_t word = {0};
    buffer_add_byte(&word, '\'');
    for (const char *at = name; *at; at++) {
        buffer_add_text(&word, *at == '\'' ? "'\\''" : (char[]){*at, 0});
    }
    buffer_add_byte(&word, '\'');
    return (char *)word.data;
}

static void add_controls(const package_t *package, buffer_t *text)
{
    const console_t *console = package->game->console;
    add_section(text, "Controls");
    if (!package->has_window) {
        buffer_add_text(text, "Type a command and press Enter; \"help\" lists the commands.\n");
        return;
    }
    buffer_add_text(text, console->reads_keys
                              ? "The game reads the keyboard. These keys are the window's own:\n\n"
                              : "");
    key_help_write(text, &(window_mode_t){console, package->has_tools, false});
    buffer_format(text,
                  "\n%s%sTo change a key or a button, edit %s, which appears beside your\n"
                  "saved games when you first play.\n",
                  console->reads_mouse ? "The game may also use the mouse.\n" : "",
                  console->pad_count ? "Game controllers can be plugged in at any time.\n" : "",
                  CONTROLS_FILE_NAME);
}

static void add_linux_instructions(const package_t *package, unsigned glibc_minor, buffer_t *text)
{
    char *name = shell_word(package->name);
    buffer_format(text,
                  "To play, open %s.desktop, or run this in a terminal:\n\n  ./%s\n\n"
                  "The game needs %s with glibc 2.%u or later, and nothing else.\n"
                  "Put this folder anywhere, but keep its files together.\n",
                  name, name, package->toolchain->target->machine, glibc_minor);
    add_controls(package, text);
    add_section(text, "Saved games and settings");
    buffer_format(text, "Any are in ~/.local/share/%s, or under $XDG_DATA_HOME if you set that.\n",
                  package->game->id);
    add_section(text, "Adding it to your menu");
    buffer_format(text,
                  "Run this, and run it again if you move the folder:\n\n"
                  "  ./%s --install-launcher\n",
                  name);
    add_section(text, "If it cannot get memory");
    buffer_add_text(
        text, "The game reserves addresses 8 GiB at a time, though it uses little of that as\n"
              "memory. It will not start under a low \"ulimit -v\". To lift the limit, run\n"
              "\"ulimit -v unlimited\" first, or ask whoever set it.\n");
    free(name);
}

static void add_windows_instructions(const package_t *package, buffer_t *text)
{
    buffer_format(text,
                  "To play, open %s.exe. You can put it anywhere.\n"
                  "The game needs %s, and nothing else.\n\n"
                  "If Windows says that it protected your PC, that is because the game is not\n"
                  "signed. Choose \"More info\", then \"Run anyway\".\n",
                  package->name, package->toolchain->target->machine);
    add_controls(package, text);
    add_section(text, "Saved games and settings");
    buffer_format(text, "Any are in %%APPDATA%%\\%s.\n", package->game->id);
}

static void add_web_instructions(const package_t *package, buffer_t *text)
{
    buffer_format(text,
                  "To play, open index.html. You can put it anywhere, or on any web site.\n"
                  "The game needs %s, and nothing else.\n"
                  "Its menu lists the controls. The browser keeps your saved games.\n",
                  package->toolchain->target->machine);
}

void document_readme(const package_t *package, unsigned glibc_minor, buffer_t *text)
{
    add_heading(text, bytes_of_text(package->game->title), '=');
    add_lines(text, package->introduction);
    buffer_add_text(text, package->introduction.size ? "\n" : "");
    if (package->toolchain->target->system == SYSTEM_WINDOWS) {
        add_windows_instructions(package, text);
    } else if (package->toolchain->target->system == SYSTEM_WEB) {
        add_web_instructions(package, text);
    } else {
        add_linux_instructions(package, glibc_minor, text);
    }
}

void document_launcher(const package_t *package, buffer_t *text)
{
    /* A launcher cannot name a relative path, so a shell finds the game from the launcher's own
     * location. Desktops give that as a path or as a file URI. Some give nothing, and then the
     * launcher can only look for itself in the current folder. */
    static const char script[] =
        "here=${1:-$0}; if [[ $here == file:* ]]; then here=${here#file:}; "
        "[[ $here != //* ]] || here=/${here#//*/}; printf -v here %b \"${here//%/\\\\x}\"; fi; "
        "here=$(readlink -e -- \"$here\") && exec \"${here%.desktop}\"; "
        "echo \"This launcher cannot find its game. Run the game with --install-launcher.\" >&2; "
        "exit 1";
    char *own_name = alloc_format("./%s.desktop", package->name);
    const char *const command[] = {"bash", "-c", script, own_name, "%k", NULL};
    /* The name under which --install-launcher stores it. */
    char *icon = package->icon ? alloc_format("game-%s", package->game->id) : NULL;
    desktop_entry_write(
        &(desktop_entry_t){package->game->title, icon, command, !package->has_window}, text);
    free(icon);
    free(own_name);
}

static void add_licence(buffer_t *text, bytes_t owner, bytes_t terms)
{
    add_heading(text, owner, '=');
    add_lines(text, terms);
}

static bool add_licence_file(buffer_t *text, const char *path, problem_t *problem)
{
    buffer_t terms = {0};
    bool ok = os_read_file(path, LICENCE_LIMIT, &terms, problem);
    if (ok && !terms.size) {
        log_notice("warning: %s is empty, so the package lacks that licence", path);
    }
    add_licence(text, path_stem(path), buffer_bytes(&terms));
    buffer_free(&terms);
    return ok;
}

static bool add_licence_files(buffer_t *text, const strings_t *paths, problem_t *problem)
{
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = add_licence_file(text, paths->items[i], problem);
    }
    return ok;
}

/* Whether the map has part of an archive, after the parts that were thrown away. */
static bool has_kept(const char *map, bytes_t library)
{
    const char *kept = strstr(map, "Linker script and memory map");
    char *member = alloc_format("/%.*s.a(", BYTES_ARGS(library));
    bool is_there = strstr(kept ? kept : map, member) != NULL;
    free(member);
    return is_there;
}

static bool is_carried(const strings_t *carried, bytes_t library)
{
    for (size_t i = 0; i < carried->count; i++) {
        bytes_t name = bytes_of_text(path_name(carried->items[i]));
        bytes_t version;
        if (text_split(name, '.', &name, &version) && bytes_equal(name, library)) {
            return true;
        }
    }
    return false;
}

static bool add_library_licence(buffer_t *text, const char *path, problem_t *problem)
{
    buffer_t file = {0};
    bool ok = os_read_file(path, LICENCE_LIMIT, &file, problem);
    bytes_t terms = buffer_bytes(&file);
    bytes_t heading = {0};
    text_take_line(&terms, &heading);
    if (ok && !terms.size) {
        log_notice("warning: %s has no terms, so the package lacks that licence", path);
    }
    add_licence(text, heading, terms);
    buffer_free(&file);
    return ok;
}

static bool add_library_licences(const package_t *package, const strings_t *carried, buffer_t *text,
                                 problem_t *problem)
{
    char *folder = alloc_format("%s/licences", package->toolchain->runtime_folder);
    strings_t names = {0};
    buffer_t map = {0};
    bool ok = os_list_folder(folder, &names, problem) &&
              os_read_file(package->link_map, MAP_LIMIT, &map, problem);
    for (size_t i = 0; ok && i < names.count; i++) {
        bytes_t library = path_stem(names.items[i]);
        if (has_kept(buffer_text(&map), library) || is_carried(carried, library)) {
            char *path = alloc_format("%s/%s", folder, names.items[i]);
            ok = add_library_licence(text, path, problem);
            free(path);
        }
    }
    buffer_free(&map);
    strings_free(&names);
    free(folder);
    return ok;
}

bool document_licences(const package_t *package, const strings_t *carried, buffer_t *text,
                       problem_t *problem)
{
    return add_licence_files(text, package->licences, problem) &&
           add_library_licences(package, carried, text, problem);
}

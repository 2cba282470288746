#include "commands/package/documents.h"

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

void document_readme(const package_t *package, unsigned glibc_minor, buffer_t *text)
{
    char *name = shell_word(package->name);
    add_heading(text, bytes_of_text(package->game->title), '=');
    add_lines(text, package->introduction);
    buffer_add_text(text, package->introduction.size ? "\n" : "");
    buffer_format(text,
                  "To play, open %s.desktop, or run this in a terminal:\n\n  ./%s\n\n"
                  "The game needs Linux on %s with glibc 2.%u or later, and nothing else.\n"
                  "Put this folder anywhere, but keep its files together.\n",
                  name, name, package->toolchain->target->is_x86 ? "x86-64 (SSE4.2)" : "64-bit Arm",
                  glibc_minor);
    add_controls(package, text);
    add_section(text, "Saved games and settings");
    buffer_format(text, "Any are in ~/.local/share/%s, or under $XDG_DATA_HOME if you set that.\n",
                  package->game->id);
    add_section(text, "Adding it to your menu");
    buffer_format(text,
                  "  mkdir -p ~/.local/share/applications ~/.local/share/icons\n"
                  "  ln -s \"$PWD\"/%s.desktop ~/.local/share/applications/\n",
                  name);
    if (package->icon) {
        char *id = shell_word(package->game->id);
        buffer_format(text, "  cp ./%s.png ~/.local/share/icons/%s.png\n", name, id);
        free(id);
    }
    free(name);
}

static void add_entry(buffer_t *text, const char *key, const char *value)
{
    buffer_t line = {0};
    text_add_escaped(&line, text_trimmed(bytes_of_text(value)));
    buffer_format(text, "%s=", key);
    for (const char *at = buffer_text(&line); *at; at++) {
        buffer_add_text(text, *at == '\\' ? "\\\\" : (char[]){*at, 0});
    }
    buffer_add_byte(text, '\n');
    buffer_free(&line);
}

void document_launcher(const package_t *package, buffer_t *text)
{
    /* Exec cannot be a relative path, so a shell finds the game from the launcher's own location,
     * %k. That is a path, or on some desktops a file URI. */
    static const char command[] =
        "sh -c \"here=\\$(readlink -f -- \\\"\\${1#file://}\\\") && "
        "exec \\\"\\$(dirname \\\"\\$here\\\")/\\$(basename \\\"\\$here\\\" .desktop)\\\"\" sh %k";
    buffer_add_text(text, "[Desktop Entry]\n");
    add_entry(text, "Type", "Application");
    add_entry(text, "Name", package->game->title);
    add_entry(text, "Exec", command);
    add_entry(text, "Icon", package->icon ? package->game->id : "applications-games");
    add_entry(text, "Terminal", package->has_window ? "false" : "true");
    add_entry(text, "Categories", "Game;");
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

/* SIMDe is all headers, and each opens with its licence. */
static bool add_simde_licence(buffer_t *text, const char *header, problem_t *problem)
{
    buffer_t source = {0};
    bool ok = os_read_file(header, 16 * (size_t)LICENCE_LIMIT, &source, problem);
    const char *end = strstr(buffer_text(&source), "*/");
    if (ok && end) {
        buffer_truncate(&source, (size_t)(end + 2 - buffer_text(&source)));
        add_licence(text, bytes_of_text("SIMDe"), buffer_bytes(&source));
    }
    buffer_free(&source);
    return ok;
}

bool document_licences(const package_t *package, const strings_t *carried, buffer_t *text,
                       problem_t *problem)
{
    return add_licence_files(text, package->licences, problem) &&
           add_library_licences(package, carried, text, problem) &&
           (!package->game->uses_simd ||
            add_simde_licence(text, package->toolchain->simde_header, problem));
}

#include "commands/package/libraries.h"

#include "base/text.h"
#include "system/tools.h"

static bool is_part_of_glibc(bytes_t library)
{
    static const char *const names[] = {"libc",  "libm",  "libmvec",         "libpthread",
                                        "libdl", "librt", "ld-linux-x86-64", "ld-linux-aarch64"};
    bytes_t version;
    text_split(library, '.', &library, &version);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (bytes_equal_text(library, names[i])) {
            return true;
        }
    }
    return false;
}

static const char *find_named(const strings_t *paths, bytes_t name)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (bytes_equal_text(name, path_name(paths->items[i]))) {
            return paths->items[i];
        }
    }
    return NULL;
}

static bool note_library(library_needs_t *needs, const char *file, bytes_t library,
                         const strings_t *available, problem_t *problem)
{
    if (is_part_of_glibc(library) || find_named(&needs->carried, library)) {
        return true;
    }
    const char *path = find_named(available, library);
    if (!path) {
        return FAIL(problem, STATUS_SYSTEM,
                    "the game would not start everywhere, because %s needs %.*s; if a host file "
                    "names that library, name its .a file instead; otherwise package it with a "
                    "cartc that was built after build-tools/setup, and without sanitizers",
                    path_name(file), BYTES_ARGS(library));
    }
    strings_add(&needs->carried, path);
    return true;
}

/* "(NEEDED) Shared library: [libm.so.6]" */
static bool names_library(bytes_t line, bytes_t *library)
{
    bytes_t word;
    while (text_take_word(&line, &word)) {
        if (bytes_equal_text(word, "(NEEDED)")) {
            return text_split(line, '[', &word, &line) && text_split(line, ']', library, &word);
        }
    }
    return false;
}

static void note_glibc_versions(library_needs_t *needs, const char *listing)
{
    static const char prefix[] = "GLIBC_2.";
    for (const char *at = strstr(listing, prefix); at; at = strstr(at + 1, prefix)) {
        unsigned minor = (unsigned)strtoul(at + sizeof prefix - 1, NULL, 10);
        needs->glibc_minor = minor > needs->glibc_minor ? minor : needs->glibc_minor;
    }
}

static bool examine(library_needs_t *needs, const char *file, const strings_t *available,
                    problem_t *problem)
{
    buffer_t listing = {0};
    const char *const arguments[] = {"--wide", "--dynamic", "--version-info", file, NULL};
    bool ok = tool_run_utility("readelf", "binutils", arguments, &listing, problem);
    note_glibc_versions(needs, buffer_text(&listing));
    bytes_t rest = buffer_bytes(&listing);
    for (bytes_t line, library; ok && text_take_line(&rest, &line);) {
        ok = !names_library(line, &library) ||
             note_library(needs, file, library, available, problem);
    }
    buffer_free(&listing);
    return ok;
}

bool library_needs_find(library_needs_t *needs, const char *executable, const strings_t *available,
                        problem_t *problem)
{
    bool ok = examine(needs, executable, available, problem);
    for (size_t i = 0; ok && i < needs->carried.count; i++) {
        ok = examine(needs, needs->carried.items[i], available, problem);
    }
    return ok;
}

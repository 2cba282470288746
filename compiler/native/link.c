#include "native/link.h"

#include "base/os_files.h"
#include "base/path.h"
#include "system/process.h"

typedef enum { STATIC_LIBRARIES, SHARED_LIBRARIES } linkage_t;

static void add_group(strings_t *list, const toolchain_t *toolchain, const char *group,
                      linkage_t linkage)
{
    char *folder = alloc_format("%s/%s", toolchain->runtime_folder, group);
    strings_t paths = os_paths_in(folder);
    for (size_t i = 0; i < paths.count; i++) {
        if (path_has_extension(paths.items[i], "a") == (linkage == STATIC_LIBRARIES)) {
            strings_add(list, paths.items[i]);
        }
    }
    strings_free(&paths);
    free(folder);
}

static void add_libraries(strings_t *list, const toolchain_t *toolchain, bool has_window,
                          linkage_t linkage)
{
    if (has_window) {
        add_group(list, toolchain, "window", linkage);
    }
    add_group(list, toolchain, "core", linkage);
}

void link_list_shared_libraries(const toolchain_t *toolchain, bool has_window, strings_t *paths)
{
    add_group(paths, toolchain, "sanitizers", SHARED_LIBRARIES);
    add_libraries(paths, toolchain, has_window, SHARED_LIBRARIES);
}

/* -Wl would split a path at its commas. */
static void add_search_path(strings_t *argv, const char *folder)
{
    strings_add(argv, "-Xlinker");
    strings_add_format(argv, "-rpath=%s", folder);
}

static void add_search_paths(strings_t *argv, const toolchain_t *toolchain,
                             const link_request_t *request)
{
    strings_t libraries = {0};
    link_list_shared_libraries(toolchain, request->has_window, &libraries);
    if (request->is_packaged && libraries.count) {
        /* The old kind of search path comes before a player's LD_LIBRARY_PATH. */
        strings_add(argv, "-Wl,--disable-new-dtags");
        add_search_path(argv, "$ORIGIN");
    }
    for (size_t i = 0; !request->is_packaged && i < libraries.count; i++) {
        char *folder = path_folder(libraries.items[i]);
        add_search_path(argv, folder);
        free(folder);
    }
    strings_free(&libraries);
}

/* Either takes half the time of GNU ld. A package must not depend on which is installed. */
static void add_quick_linker(strings_t *argv)
{
    char *gold = os_find_program("ld.gold");
    char *lld = gold ? NULL : os_find_program("ld.lld");
    if (gold || lld) {
        strings_add(argv, gold ? "-fuse-ld=gold" : "-fuse-ld=lld");
    }
    free(lld);
    free(gold);
}

char *link_find_old_glibc(const toolchain_t *toolchain)
{
    char *script = alloc_format("%s/glibc/libc.so", toolchain->runtime_folder);
    char *folder = os_file_info(script, NULL) ? path_folder(script) : NULL;
    free(script);
    return folder;
}

static char *find_exports(const toolchain_t *toolchain, game_form_t form)
{
    return alloc_format("%s/exports/%s.%s", toolchain->runtime_folder,
                        form == FORM_LIBRETRO ? "libretro" : "library",
                        toolchain->target->system == SYSTEM_WINDOWS ? "def" : "ld");
}

bool link_check_form(const toolchain_t *toolchain, game_form_t form, problem_t *problem)
{
    if (toolchain->target->system == SYSTEM_WEB && form != FORM_EXECUTABLE) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "--target web makes a page, so it cannot be used with --library or --libretro");
    }
    char *exports = find_exports(toolchain, form);
    bool is_there = form != FORM_LIBRETRO || os_file_info(exports, NULL);
    free(exports);
    return is_there || FAIL(problem, STATUS_SYSTEM,
                            "this cartc was built without libretro.h; install it (on Debian or "
                            "Ubuntu: retroarch-dev), and build cartc again");
}

static void add_linux_flags(strings_t *argv, const toolchain_t *toolchain,
                            const link_request_t *request)
{
    char *glibc = request->suits_old_glibc ? link_find_old_glibc(toolchain) : NULL;
    if (glibc) {
        strings_add_format(argv, "-B%s", glibc);
        strings_add_format(argv, "-L%s", glibc);
        strings_add(argv, "-static-libgcc"); /* the shared one needs this machine's glibc */
    }
    free(glibc);
    /* gold cannot read the file of exports. */
    if (!request->is_packaged && request->form == FORM_EXECUTABLE &&
        target_is_native(toolchain->target)) {
        add_quick_linker(argv);
    }
    if (request->form != FORM_EXECUTABLE) {
        /* It calls its own functions, even where another game has exported the same names. */
        strings_add(argv, "-Wl,-Bsymbolic,-z,defs");
    }
    add_search_paths(argv, toolchain, request);
    /* A sanitizer insists on being the first library. */
    strings_add(argv, "-Wl,--no-as-needed");
    add_group(argv, toolchain, "sanitizers", SHARED_LIBRARIES);
    strings_add(argv, "-Wl,--as-needed");
}

static void add_windows_flags(strings_t *argv, const link_request_t *request)
{
    /* A game that has a window gets no console beside it. */
    strings_add(argv, request->has_window ? "-mwindows" : "-mconsole");
    strings_add(argv, "-static");
    strings_add(argv, "-Wl,--no-insert-timestamp");
}

static bool add_driver(strings_t *argv, const toolchain_t *toolchain, problem_t *problem)
{
    /* clang does not find the support library of Debian's gcc for Windows. */
    bool needs_gcc = toolchain->cc.is_clang && toolchain->target->system == SYSTEM_WINDOWS;
    char *path = needs_gcc ? toolchain_find_cross_tool(toolchain->target, "gcc", problem)
                           : alloc_string(toolchain->cc.path);
    if (!path) {
        return false;
    }
    strings_add(argv, path);
    free(path);
    if (toolchain->cc.is_clang && !needs_gcc) {
        strings_add_all(argv, &toolchain->cc.flags);
        strings_add(argv, "-Qunused-arguments");
    } else {
        strings_add(argv, "-fno-use-linker-plugin");
    }
    return true;
}

static void add_flags(strings_t *argv, const toolchain_t *toolchain, const link_request_t *request)
{
    strings_add(argv, "-Wl,--gc-sections");
    if (request->form != FORM_EXECUTABLE) {
        char *exports = find_exports(toolchain, request->form);
        strings_add(argv, "-shared");
        strings_add(argv, exports);
        free(exports);
    }
    if (request->collects_profile) {
        strings_add(argv, "-fprofile-generate");
    }
    if (request->is_packaged) {
        strings_add(argv, "-s");
        /* An id would be the hash of what was there before stripping. */
        strings_add(argv, "-Wl,--build-id=none");
    }
    if (request->map) {
        strings_add(argv, "-Xlinker");
        strings_add_format(argv, "-Map=%s", request->map);
    }
    if (toolchain->target->system == SYSTEM_WINDOWS) {
        add_windows_flags(argv, request);
    } else {
        add_linux_flags(argv, toolchain, request);
    }
}

/* The module that a page holds. Its stack comes first, so that running off the end of it faults. */
static bool link_for_web(const toolchain_t *toolchain, const link_request_t *request,
                         const char *output, problem_t *problem)
{
    strings_t argv = {0};
    strings_add(&argv, toolchain->cc.path);
    strings_add_format(&argv, "--target=%s", toolchain->target->tools);
    strings_add(&argv, "-mexec-model=reactor");
    strings_add(&argv, "-Wl,--undefined=page_describe,--stack-first,-z,stack-size=8388608");
    strings_add(&argv, "-Wl,--fatal-warnings,--strip-all,--compress-relocations");
    if (request->map) {
        strings_add(&argv, "-Xlinker");
        strings_add_format(&argv, "-Map=%s", request->map);
    }
    strings_add_all(&argv, &request->objects);
    add_group(&argv, toolchain, "core", STATIC_LIBRARIES);
    strings_add(&argv, "-o");
    strings_add(&argv, output);
    bool ok = tool_run(&argv, problem);
    strings_free(&argv);
    return ok;
}

bool link_game(const toolchain_t *toolchain, const link_request_t *request, const char *output,
               problem_t *problem)
{
    if (toolchain->target->system == SYSTEM_WEB) {
        return link_for_web(toolchain, request, output, problem);
    }
    strings_t argv = {0};
    if (!add_driver(&argv, toolchain, problem)) {
        return false;
    }
    add_flags(&argv, toolchain, request);
    strings_add_all(&argv, &request->objects);
    strings_add(&argv, "-Wl,--start-group");
    add_libraries(&argv, toolchain, request->has_window, STATIC_LIBRARIES);
    strings_add(&argv, "-Wl,--end-group");
    add_libraries(&argv, toolchain, request->has_window, SHARED_LIBRARIES);
    strings_add_format(&argv, "@%s/system/libraries.txt", toolchain->runtime_folder);
    strings_add(&argv, "-o");
    strings_add(&argv, output);
    bool ok = tool_run(&argv, problem);
    strings_free(&argv);
    return ok;
}

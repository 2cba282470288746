#include "native/emulator.h"

#include "system/installation.h"
#include "system/process.h"

#define HEADLESS_PAGE "web/page/headless.js"

/* Keeps Wine from logging, and from offering to download what no game needs. */
static const char *const wine_settings[] = {"env", "WINEDEBUG=-all",
                                            "WINEDLLOVERRIDES=mscoree,mshtml=", NULL};

/* The first word becomes a path. */
static void add_command(strings_t *argv, const char *const *words)
{
    char *path = os_find_program(*words);
    strings_add(argv, path ? path : *words);
    free(path);
    while (*++words) {
        strings_add(argv, *words);
    }
}

static void run_unheard(const strings_t *prefix, const char *const *words)
{
    strings_t argv = {0};
    strings_add_all(&argv, prefix);
    add_command(&argv, words);
    os_result_t result;
    problem_t ignored;
    if (os_run(&(os_command_t){.argv = argv.items, .is_unheard = true}, &result, &ignored)) {
        os_result_free(&result);
    }
    strings_free(&argv);
}

/* Otherwise each game would start Wine's services anew, and they would hold its streams open after
 * it ended. They stay for five idle seconds. */
static void start_wine(strings_t *prefix)
{
    add_command(prefix, wine_settings);
    run_unheard(prefix, (const char *[]){"wineserver", "-p5", NULL});
    run_unheard(prefix, (const char *[]){"wine", "cmd", "/c", "exit", NULL});
}

bool emulator_check(const target_t *target, problem_t *problem)
{
    if (target_is_native(target)) {
        return true;
    }
    bool has_one = target->system == SYSTEM_WEB || target_named(NULL, problem)->is_x86;
    const char *name = has_one ? target->emulator[0] : NULL;
    char *path = name ? os_find_program(name) : NULL;
    bool is_there = path;
    free(path);
    return is_there || FAIL(problem, STATUS_BAD_INPUT, "%s %s", name ? name : "this machine",
                            name ? "is not on PATH" : "cannot run it");
}

strings_t emulator_command(const target_t *target, const char *game)
{
    strings_t command = {0};
    if (target->system == SYSTEM_WINDOWS) {
        start_wine(&command);
    }
    if (!target_is_native(target)) {
        add_command(&command, target->emulator);
    }
    problem_t ignored;
    char *script = target->system == SYSTEM_WEB ? installation_path(HEADLESS_PAGE, &ignored) : NULL;
    if (script) {
        strings_add(&command, script);
        free(script);
    }
    strings_add(&command, game);
    return command;
}

#include "native/toolchain.h"

#include "base/os_files.h"
#include "base/text.h"
#include "system/file_stamp.h"
#include "system/installation.h"

#define WABT_VERSION(major, minor, patch) ((major)*1000000u + (minor)*1000u + (patch))
#define OLDEST_WABT WABT_VERSION(1, 0, 32)

/* "1.0.32", perhaps followed by a word on the build; 0 for anything else. */
static unsigned parse_wabt_version(bytes_t text)
{
    bytes_t parts[3];
    uint64_t numbers[3];
    bool ok = text_take_word(&text, &parts[0]) && text_split(parts[0], '.', &parts[0], &parts[1]) &&
              text_split(parts[1], '.', &parts[1], &parts[2]);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        ok = ok && text_to_u64(parts[i], &numbers[i]) && numbers[i] < 1000;
    }
    return ok ? (unsigned)WABT_VERSION(numbers[0], numbers[1], numbers[2]) : 0;
}

static bool learn_wasm2c(toolchain_t *toolchain, cache_t *cache, problem_t *problem)
{
    toolchain->wasm2c = tool_find_wasm2c(problem);
    buffer_t answer = {0};
    bool ok = toolchain->wasm2c &&
              tool_ask((char *[]){toolchain->wasm2c, "--version", NULL}, cache, &answer, problem);
    bytes_t version = text_trimmed(buffer_bytes(&answer));
    ok = ok && (parse_wabt_version(version) >= OLDEST_WABT ||
                FAIL(problem, STATUS_SYSTEM, "%s is version '%.*s'; install WABT 1.0.32 or later",
                     toolchain->wasm2c, BYTES_ARGS(version)));
    buffer_free(&answer);
    return ok;
}

char *toolchain_find_cross_tool(const target_t *target, const char *tool, problem_t *problem)
{
    char *name = alloc_format("%s-%s", target->tools, tool);
    char *path = os_find_program(name);
    if (!path) {
        problem_set(problem, STATUS_SYSTEM,
                    "%s is not on PATH; install it (on Debian or Ubuntu: build-tools/setup %s)",
                    name, target->setup_option ? target->setup_option : "");
    }
    free(name);
    return path;
}

static char *find_cc(const target_t *target, const char *name, problem_t *problem)
{
    if (!name && target->system == SYSTEM_WEB) {
        return tool_find("clang", "clang", problem);
    }
    if (!name) {
        return target_is_native(target) ? c_compiler_find_native(problem)
                                        : toolchain_find_cross_tool(target, "gcc", problem);
    }
    char *path = os_find_program(name);
    if (!path) {
        problem_set(problem, STATUS_SYSTEM,
                    "the C compiler '%s' was not found; install it, or give --cc the name or path "
                    "of gcc or clang",
                    name);
    }
    return path;
}

static bool aim_cc(c_compiler_t *cc, const target_t *target, problem_t *problem)
{
    if (c_compiler_defines(cc, target->macros[0]) && c_compiler_defines(cc, target->macros[1])) {
        return true;
    }
    c_compiler_add_flag(cc, "--target=%s", target->tools);
    return cc->is_clang || FAIL(problem, STATUS_BAD_INPUT,
                                "%s does not compile for %s; make --cc and --target agree",
                                cc->path, target->triple);
}

static bool find_runtime(toolchain_t *toolchain, problem_t *problem)
{
    const target_t *target = toolchain->target;
    toolchain->runtime_folder = installation_path(target->triple, problem);
    if (!toolchain->runtime_folder && !target_is_native(target)) {
        const char *option = target->setup_option;
        problem_set(problem, STATUS_SYSTEM,
                    "this cartc has no runtime for %s; %s%s, build cartc again", target->triple,
                    option ? "after build-tools/setup " : "on such a machine",
                    option ? option : "");
    }
    return toolchain->runtime_folder != NULL;
}

static void identify(toolchain_t *toolchain)
{
    digest_t *digest = &toolchain->compile_identity;
    *digest = toolchain->cc.identity;
    file_stamp_add(digest, toolchain->wasm2c);
    digest_add_text(digest, toolchain->target->triple);
    toolchain->identity = *digest;
    installation_add_stamps(&toolchain->identity, toolchain->runtime_folder);
}

bool toolchain_find(toolchain_t *toolchain, const char *cc, const char *target_name, cache_t *cache,
                    problem_t *problem)
{
    *toolchain = (toolchain_t){0};
    const target_t *target = target_named(target_name, problem);
    if (!target) {
        return false;
    }
    toolchain->target = target;
    if (!find_runtime(toolchain, problem) ||
        !c_compiler_open(&toolchain->cc, find_cc(target, cc, problem), cache, problem) ||
        !aim_cc(&toolchain->cc, target, problem) || !learn_wasm2c(toolchain, cache, problem)) {
        toolchain_free(toolchain);
        return false;
    }
    identify(toolchain);
    return true;
}

void toolchain_free(toolchain_t *toolchain)
{
    c_compiler_close(&toolchain->cc);
    free(toolchain->wasm2c);
    free(toolchain->runtime_folder);
    *toolchain = (toolchain_t){0};
}

void toolchain_print_version(void)
{
    puts("cartc " CARTC_VERSION);
    problem_t problem;
    tool_print_version("wasm2c", tool_find_wasm2c(&problem), &problem);
    tool_print_version("C compiler", c_compiler_find_native(&problem), &problem);
    fputs("targets:", stdout);
    for (const target_t *target = all_targets; target->triple; target++) {
        char *folder = installation_path(target->triple, &problem);
        printf("%s%s", folder ? " " : "", folder ? target->triple : "");
        free(folder);
    }
    putchar('\n');
}

#include "native/targets.h"

#include "base/alloc.h"
#include "base/text.h"

const target_t all_targets[] = {
    {
        .triple = "x86_64-linux-gnu",
        .spellings = {"x86_64-unknown-linux-gnu", "x86_64-pc-linux-gnu", "x86_64", "amd64"},
        .system = SYSTEM_LINUX,
        .is_x86 = true,
        .machine = "Linux on x86-64 (SSE4.2)",
        .macros = {"__x86_64__", "__linux__"},
        .tools = "x86_64-linux-gnu",
        .game_suffix = "",
        .library_suffix = ".so",
        .archive_suffix = ".tar.gz",
    },
    {
        .triple = "aarch64-linux-gnu",
        .spellings = {"aarch64-unknown-linux-gnu", "aarch64-linux", "aarch64", "arm64"},
        .system = SYSTEM_LINUX,
        .machine = "Linux on 64-bit Arm",
        .macros = {"__aarch64__", "__linux__"},
        .tools = "aarch64-linux-gnu",
        .setup_option = "--arm",
        .game_suffix = "",
        .library_suffix = ".so",
        .archive_suffix = ".tar.gz",
        .emulator = {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"},
    },
    {
        .triple = "x86_64-windows-gnu",
        .spellings = {"x86_64-pc-windows-gnu", "x86_64-w64-mingw32", "x86_64-windows", "windows"},
        .system = SYSTEM_WINDOWS,
        .is_x86 = true,
        .machine = "Windows 10 or later on x86-64 (SSE4.2)",
        .macros = {"__x86_64__", "__MINGW64__"},
        .tools = "x86_64-w64-mingw32",
        .setup_option = "--windows",
        .game_suffix = ".exe",
        .library_suffix = ".dll",
        .archive_suffix = ".zip",
        .emulator = {"wine"},
    },
    {
        .triple = "web",
        .spellings = {"wasm32-wasi", "wasm32", "html", "browser"},
        .system = SYSTEM_WEB,
        .machine = "a web browser from 2023 or later",
        .macros = {"__wasm32__", "__wasi__"},
        .tools = "wasm32-wasi",
        .setup_option = "--web",
        .game_suffix = ".html",
        .library_suffix = "",
        .archive_suffix = ".zip",
        .emulator = {"node"},
    },
    {0},
};

static bool is_named(const target_t *target, bytes_t name)
{
    bool is_same = text_is_word(name, target->triple);
    for (size_t i = 0; i < COUNT_OF(target->spellings); i++) {
        is_same |= text_is_word(name, target->spellings[i]);
    }
    return is_same;
}

const target_t *target_named(const char *name, problem_t *problem)
{
    name = name ? name : CARTC_TARGET;
    for (const target_t *target = all_targets; target->triple; target++) {
        if (is_named(target, bytes_of_text(name))) {
            return target;
        }
    }
    buffer_t list = {0};
    for (const target_t *target = all_targets; target->triple; target++) {
        const char *joint = target == all_targets ? "" : target[1].triple ? ", " : " and ";
        buffer_format(&list, "%s%s", joint, target->triple);
    }
    problem_set(problem, STATUS_BAD_INPUT, "cannot build for '%s'; the targets are %s", name,
                buffer_text(&list));
    buffer_free(&list);
    return NULL;
}

bool target_is_native(const target_t *target)
{
    return !strcmp(target->triple, CARTC_TARGET);
}

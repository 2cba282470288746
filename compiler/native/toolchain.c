#include "native/toolchain.h"

#include "base/os_files.h"
#include "base/os_process.h"
#include "base/text.h"
#include "file_stamp.h"
#include "installation.h"

#define OLDEST_WABT WABT_VERSION(1, 0, 32)
enum { ANSWER_LIMIT = 1 << 20, QUOTED_OUTPUT = 1500 };

typedef struct {
    const char *triple;
    const char *spellings[4];
    const char *macro; /* that a C compiler for it defines */
} target_t;

static const target_t targets[] = {
    {"x86_64-linux-gnu",
     {"x86_64-unknown-linux-gnu", "x86_64-pc-linux-gnu", "x86_64", "amd64"},
     "__x86_64__"},
    {"aarch64-linux-gnu",
     {"aarch64-unknown-linux-gnu", "aarch64-linux", "aarch64", "arm64"},
     "__aarch64__"},
};

static const target_t *target_named(const char *name, problem_t *problem)
{
    for (const target_t *target = targets; target < targets + COUNT_OF(targets); target++) {
        bool is_named = text_is_word(bytes_of_text(name), target->triple);
        for (size_t i = 0; i < COUNT_OF(target->spellings); i++) {
            is_named |= text_is_word(bytes_of_text(name), target->spellings[i]);
        }
        if (is_named) {
            return target;
        }
    }
    problem_set(problem, STATUS_BAD_INPUT, "cannot build for '%s'; the targets are %s and %s", name,
                targets[0].triple, targets[1].triple);
    return NULL;
}

bool toolchain_accept_result(const char *tool, const os_result_t *result, problem_t *problem)
{
    bytes_t said =
        text_trimmed(buffer_bytes(result->errors.size ? &result->errors : &result->output));
    said.size = said.size < QUOTED_OUTPUT ? said.size : QUOTED_OUTPUT;
    return !result->exit_status ||
           FAIL(problem, STATUS_SYSTEM, "%s %s%s%.*s", tool,
                result->exit_status < 0 ? "was killed, perhaps for lack of memory" : "failed",
                said.size ? ":\n" : "", BYTES_ARGS(said));
}

static bool run_tool(char *const *argv, os_result_t *result, problem_t *problem)
{
    return os_run(&(os_command_t){.argv = argv}, result, problem) &&
           toolchain_accept_result(argv[0], result, problem);
}

bool toolchain_run(const strings_t *argv, problem_t *problem)
{
    os_result_t result;
    bool ok = run_tool(argv->items, &result, problem);
    os_result_free(&result);
    return ok;
}

static char *find_program(const char *name, const char *debian_package, problem_t *problem)
{
    char *path = os_find_program(name);
    if (!path) {
        problem_set(problem, STATUS_SYSTEM,
                    "%s is not on PATH; install it (on Debian or Ubuntu: apt install %s)", name,
                    debian_package);
    }
    return path;
}

bool toolchain_run_utility(const char *name, const char *debian_package,
                           const char *const *arguments, buffer_t *output, problem_t *problem)
{
    char *path = find_program(name, debian_package, problem);
    if (!path) {
        return false;
    }
    strings_t argv = {0};
    strings_add(&argv, path);
    for (const char *const *argument = arguments; *argument; argument++) {
        strings_add(&argv, *argument);
    }
    os_result_t result;
    bool ok = run_tool(argv.items, &result, problem);
    if (ok && output) {
        buffer_add_bytes(output, buffer_bytes(&result.output));
    }
    os_result_free(&result);
    strings_free(&argv);
    free(path);
    return ok;
}

/* What a tool prints about itself, remembered until the tool changes. */
static bool ask(char *const *argv, cache_t *cache, buffer_t *answer, problem_t *problem)
{
    digest_t key = {0};
    file_stamp_add(&key, argv[0]);
    for (char *const *word = argv; *word; word++) {
        digest_add_text(&key, *word);
    }
    char *path = cache_find(cache, key, "txt");
    if (path) {
        bool ok = os_read_file(path, ANSWER_LIMIT, answer, problem);
        free(path);
        return ok;
    }
    os_result_t result;
    path = alloc_format("%s/answer.txt", cache_scratch(cache));
    bool ok = run_tool(argv, &result, problem) &&
              os_write_file(path, buffer_bytes(&result.output), 0, problem);
    if (ok) {
        free(cache_store(cache, key, "txt", path));
        buffer_add_bytes(answer, buffer_bytes(&result.output));
    }
    os_result_free(&result);
    free(path);
    return ok;
}

static char *find_wasm2c(problem_t *problem)
{
    return find_program("wasm2c", "wabt", problem);
}

/* With links followed, since a link on PATH is not among the rest of its release. */
static char *real_folder_of(const char *program)
{
    char *real_path = os_real_path(program);
    char *folder = path_folder(real_path ? real_path : program);
    free(real_path);
    return folder;
}

static char *find_program_in(const char *folder, const char *name)
{
    char *candidate = alloc_format("%s/%s", folder, name);
    char *path = os_find_program(candidate);
    free(candidate);
    return path;
}

char *toolchain_find_wabt_program(const char *name, problem_t *problem)
{
    char *wasm2c = find_wasm2c(problem);
    if (!wasm2c) {
        return NULL;
    }
    char *folder = real_folder_of(wasm2c);
    char *sibling = find_program_in(folder, name);
    free(folder);
    free(wasm2c);
    return sibling ? sibling : find_program(name, "wabt", problem);
}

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
    toolchain->wasm2c = find_wasm2c(problem);
    buffer_t answer = {0};
    bool ok = toolchain->wasm2c &&
              ask((char *[]){toolchain->wasm2c, "--version", NULL}, cache, &answer, problem);
    bytes_t version = text_trimmed(buffer_bytes(&answer));
    toolchain->wabt_version = parse_wabt_version(version);
    ok = ok && (toolchain->wabt_version >= OLDEST_WABT ||
                FAIL(problem, STATUS_SYSTEM, "%s is version '%.*s'; install WABT 1.0.32 or later",
                     toolchain->wasm2c, BYTES_ARGS(version)));
    buffer_free(&answer);
    return ok;
}

/* Guest code is a little faster from clang. Only one beside the system's compiler will do, since
 * another on the PATH may be from an SDK that compiles only to WebAssembly. */
static char *prefer_clang(char *cc)
{
    char *folder = path_folder(cc);
    char *clang = find_program_in(folder, "clang");
    free(folder);
    if (!clang) {
        return cc;
    }
    free(cc);
    return clang;
}

static char *find_native_cc(problem_t *problem)
{
    static const char *const names[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = os_find_program(names[i]);
        if (path) {
            return prefer_clang(path);
        }
    }
    problem_set(problem, STATUS_SYSTEM,
                "there is no C compiler on PATH; install gcc or clang (on Debian or Ubuntu: apt "
                "install gcc libc6-dev)");
    return NULL;
}

static char *find_cc(const toolchain_t *toolchain, const char *cc, problem_t *problem)
{
    if (!cc && !toolchain->is_cross) {
        return find_native_cc(problem);
    }
    char *name = cc ? alloc_string(cc) : alloc_format("%s-gcc", toolchain->target);
    char *path = os_find_program(name);
    if (!path) {
        problem_set(problem, STATUS_SYSTEM, "the C compiler '%s' was not found; %s", name,
                    cc ? "install it, or give --cc the name or path of gcc or clang"
                       : "install it (on Debian or Ubuntu: build-tools/setup --arm)");
    }
    free(name);
    return path;
}

static bool defines(const buffer_t *macros, const char *name)
{
    char *line = alloc_format("#define %s ", name);
    bool is_defined = strstr(buffer_text(macros), line) != NULL;
    free(line);
    return is_defined;
}

static bool learn_cc(toolchain_t *toolchain, const target_t *target, cache_t *cache,
                     problem_t *problem)
{
    buffer_t macros = {0};
    char *argv[] = {toolchain->cc, "-dM", "-E", "-xc", "-", NULL};
    bool ok = ask(argv, cache, &macros, problem);
    toolchain->is_clang = defines(&macros, "__clang__");
    if (ok && !defines(&macros, "__GNUC__")) {
        ok = FAIL(problem, STATUS_SYSTEM, "%s is neither gcc nor clang", toolchain->cc);
    } else if (ok && !toolchain->is_clang && !defines(&macros, target->macro)) {
        ok = FAIL(problem, STATUS_BAD_INPUT,
                  "%s does not compile for %s; make --cc and --target agree", toolchain->cc,
                  target->triple);
    } else if (toolchain->is_clang && !defines(&macros, target->macro)) {
        strings_add_format(&toolchain->compile_flags, "--target=%s", target->triple);
    }
    buffer_free(&macros);
    return ok;
}

/* A newer WABT's SIMDe sits in its prefix. The system's own headers need no flag. */
static void add_simde(toolchain_t *toolchain)
{
    char *folder = real_folder_of(toolchain->wasm2c);
    char *prefix = path_folder(folder);
    char *header = alloc_format("%s/include/simde/wasm/simd128.h", prefix);
    if (os_file_info(header, NULL)) {
        toolchain->simde_header = alloc_string(header);
        file_stamp_add(&toolchain->compile_identity, header);
    }
    if (toolchain->simde_header && strcmp(prefix, "/usr") != 0) {
        strings_add_format(&toolchain->compile_flags, "-I%s/include", prefix);
    }
    free(header);
    free(prefix);
    free(folder);
}

static bool add_headers(toolchain_t *toolchain, problem_t *problem)
{
    char *include = installation_path("include", problem);
    if (!include) {
        return false;
    }
    strings_add_format(&toolchain->compile_flags, "-I%s", include);
    strings_add_format(&toolchain->compile_flags, "-I%s/api/include", include);
    installation_add_headers(&toolchain->compile_identity, include);
    add_simde(toolchain);
    free(include);
    return true;
}

static bool find_runtime(toolchain_t *toolchain, problem_t *problem)
{
    toolchain->runtime_folder = installation_path(toolchain->target, problem);
    if (!toolchain->runtime_folder && toolchain->is_cross) {
        problem_set(problem, STATUS_SYSTEM, "this cartc has no runtime for %s; %sbuild cartc again",
                    toolchain->target,
                    toolchain->targets_x86 ? "on such a machine, "
                                           : "run build-tools/setup --arm, then ");
    }
    return toolchain->runtime_folder != NULL;
}

static void identify(toolchain_t *toolchain)
{
    digest_t *digest = &toolchain->compile_identity;
    file_stamp_add(digest, toolchain->cc);
    file_stamp_add(digest, toolchain->wasm2c);
    digest_add_text(digest, toolchain->target);
    for (size_t i = 0; i < toolchain->compile_flags.count; i++) {
        digest_add_text(digest, toolchain->compile_flags.items[i]);
    }
    toolchain->identity = *digest;
    installation_add_stamps(&toolchain->identity, toolchain->runtime_folder);
}

bool toolchain_find(toolchain_t *toolchain, const char *cc, const char *target_name, cache_t *cache,
                    problem_t *problem)
{
    *toolchain = (toolchain_t){0};
    const target_t *target = target_named(target_name ? target_name : CARTC_TARGET, problem);
    if (!target) {
        return false;
    }
    toolchain->target = target->triple;
    toolchain->is_cross = strcmp(target->triple, CARTC_TARGET) != 0;
    toolchain->targets_x86 = target == &targets[0];
    toolchain->cc = find_runtime(toolchain, problem) ? find_cc(toolchain, cc, problem) : NULL;
    if (!toolchain->cc || !learn_cc(toolchain, target, cache, problem) ||
        !learn_wasm2c(toolchain, cache, problem) || !add_headers(toolchain, problem)) {
        toolchain_free(toolchain);
        return false;
    }
    identify(toolchain);
    return true;
}

void toolchain_free(toolchain_t *toolchain)
{
    free(toolchain->cc);
    free(toolchain->wasm2c);
    free(toolchain->simde_header);
    free(toolchain->runtime_folder);
    strings_free(&toolchain->compile_flags);
    *toolchain = (toolchain_t){0};
}

/* Takes the path, which is NULL if the problem says why. */
static void print_tool(const char *role, char *path, problem_t *problem)
{
    os_result_t result = {0};
    if (path && run_tool((char *[]){path, "--version", NULL}, &result, problem)) {
        bytes_t said = buffer_bytes(&result.output);
        bytes_t line = {0};
        text_take_line(&said, &line);
        printf("%s: %s, %.*s\n", role, path, BYTES_ARGS(line));
    } else {
        printf("%s: %s\n", role, problem->text);
    }
    os_result_free(&result);
    free(path);
}

void toolchain_print_version(void)
{
    puts("cartc " CARTC_VERSION);
    problem_t problem;
    print_tool("wasm2c", find_wasm2c(&problem), &problem);
    print_tool("C compiler", find_native_cc(&problem), &problem);
    fputs("targets:", stdout);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        char *folder = installation_path(targets[i].triple, &problem);
        printf("%s%s", folder ? " " : "", folder ? targets[i].triple : "");
        free(folder);
    }
    putchar('\n');
}

#include "system/tools.h"

#include "base/os_files.h"
#include "base/path.h"
#include "base/text.h"
#include "system/file_stamp.h"

enum { ANSWER_LIMIT = 1 << 20, QUOTED_OUTPUT = 1500 };

bool tool_accept_result(const char *tool, const os_result_t *result, problem_t *problem)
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
           tool_accept_result(argv[0], result, problem);
}

bool tool_run(const strings_t *argv, problem_t *problem)
{
    os_result_t result;
    bool ok = run_tool(argv->items, &result, problem);
    os_result_free(&result);
    return ok;
}

char *tool_find(const char *name, const char *debian_package, problem_t *problem)
{
    char *path = os_find_program(name);
    if (!path) {
        problem_set(problem, STATUS_SYSTEM,
                    "%s is not on PATH; install it (on Debian or Ubuntu: apt install %s)", name,
                    debian_package);
    }
    return path;
}

bool tool_run_utility(const char *name, const char *debian_package, const char *const *arguments,
                      buffer_t *output, problem_t *problem)
{
    char *path = tool_find(name, debian_package, problem);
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

bool tool_ask(char *const *argv, cache_t *cache, buffer_t *answer, problem_t *problem)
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

char *tool_find_wasm2c(problem_t *problem)
{
    return tool_find("wasm2c", "wabt", problem);
}

char *tool_real_folder(const char *program)
{
    char *real_path = os_real_path(program);
    char *folder = path_folder(real_path ? real_path : program);
    free(real_path);
    return folder;
}

char *tool_find_in(const char *folder, const char *name)
{
    char *candidate = alloc_format("%s/%s", folder, name);
    char *path = os_find_program(candidate);
    free(candidate);
    return path;
}

char *tool_find_wabt_program(const char *name, problem_t *problem)
{
    char *wasm2c = tool_find_wasm2c(problem);
    if (!wasm2c) {
        return NULL;
    }
    char *folder = tool_real_folder(wasm2c);
    char *sibling = tool_find_in(folder, name);
    free(folder);
    free(wasm2c);
    return sibling ? sibling : tool_find(name, "wabt", problem);
}

void tool_print_version(const char *role, char *path, problem_t *problem)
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

#include "wat/assemble.h"

#include "base/os_files.h"
#include "base/os_process.h"
#include "base/text.h"
#include "toolchain.h"

enum { MODULE_LIMIT = 64 << 20 };

/* The last four are there so that the compiler's reader can refuse them by name. */
static const char *const flags[] = {
    "--debug-names",    "--enable-tail-call",    "--enable-multi-memory", "--enable-extended-const",
    "--enable-threads", "--enable-relaxed-simd", "--enable-memory64",     "--enable-exceptions",
};

static bool run_assembler(const char *program, const char *input, const char *output,
                          const char *path, problem_t *problem)
{
    strings_t argv = {0};
    strings_add(&argv, program);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        strings_add(&argv, flags[i]);
    }
    strings_add(&argv, input);
    strings_add_format(&argv, "--output=%s", output);
    os_result_t result = {0};
    bool assembled = os_run(&(os_command_t){.argv = argv.items}, &result, problem) &&
                     (!result.exit_status ||
                      FAIL(problem, STATUS_BAD_INPUT, "%s: %s", path, buffer_text(&result.errors)));
    os_result_free(&result);
    strings_free(&argv);
    return assembled;
}

/* The path of the module in the cache, or NULL. */
static char *assemble(const char *path, bytes_t text, digest_t key, cache_t *cache,
                      problem_t *problem)
{
    char *program = toolchain_find_wabt_program("wat2wasm", problem);
    char *input = alloc_format("%s/%s.wat", cache_scratch(cache), digest_hex(key).text);
    char *output = alloc_format("%s/%s.wasm", cache_scratch(cache), digest_hex(key).text);
    bool assembled = program && os_write_file(input, text, 0, problem) &&
                     run_assembler(program, input, output, path, problem);
    char *stored = assembled ? cache_store(cache, key, "wasm", output) : NULL;
    free(output);
    free(input);
    free(program);
    return stored;
}

bool wat_assemble(const char *path, bytes_t source, cache_t *cache, buffer_t *module,
                  problem_t *problem)
{
    bytes_t text = text_without_mark(source);
    digest_t key = digest_of(text);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        digest_add_text(&key, flags[i]);
    }
    char *stored = cache_find(cache, key, "wasm");
    if (!stored) {
        stored = assemble(path, text, key, cache, problem);
    }
    bool read = stored && os_read_file(stored, MODULE_LIMIT, module, problem);
    free(stored);
    return read;
}

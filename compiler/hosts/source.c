#include "hosts/source.h"

#include <ctype.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/text.h"
#include "system/installation.h"
#include "system/process.h"

enum { SOURCE_LIMIT = 8 << 20, QUOTED_LINES = 40 };

static void print_diagnostics(bytes_t said)
{
    bytes_t line;
    for (int count = 0; count < QUOTED_LINES && text_take_line(&said, &line); count++) {
        log_notice("%.*s", BYTES_ARGS(line));
    }
}

static void add_flags(strings_t *argv, const host_source_t *source, const c_compiler_t *cc)
{
    /* The first two keep the author's arithmetic the same on every CPU. */
    static const char *const flags[] = {
        "-ffp-contract=off",   "-fsigned-char",   "-D_GNU_SOURCE", "-fPIC",
        "-ffunction-sections", "-fdata-sections", "-Wall",         "-Werror=return-type"};
    static const char *const for_c[] = {"-xc",
                                        "-std=gnu11",
                                        "-Werror=implicit-function-declaration",
                                        "-Werror=int-conversion",
                                        "-Werror=incompatible-pointer-types",
                                        NULL};
    /* Snapshots find a field by its offset, which is well defined in both compilers. */
    static const char *const for_cpp[] = {"-xc++", "-std=gnu++20", "-Wno-invalid-offsetof", NULL};
    strings_add_all(argv, &cc->flags);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        strings_add(argv, flags[i]);
    }
    for (const char *const *flag = source->is_cpp ? for_cpp : for_c; *flag; flag++) {
        strings_add(argv, *flag);
    }
    /* Messages point at the declaration, not into the macros behind it. */
    if (cc->is_clang) {
        strings_add(argv, "-fno-caret-diagnostics");
        strings_add(argv, "-fmacro-backtrace-limit=1");
    } else {
        strings_add(argv, "-fno-diagnostics-show-caret");
        strings_add(argv, "-ftrack-macro-expansion=0");
    }
    char *folder = path_folder(source->path);
    strings_add_format(argv, "-ffile-prefix-map=%s/=", folder);
    free(folder);
}

static bool lacks_cpp(const os_result_t *result)
{
    const char *said = buffer_text(&result->errors);
    return (strstr(said, "cannot execute") && strstr(said, "cc1plus")) ||
           strstr(said, "'cstdio' file not found");
}

bool host_source_run_cc(const host_source_t *source, const c_compiler_t *cc,
                        const char *const *arguments, buffer_t *output, problem_t *problem)
{
    strings_t argv = {0};
    strings_add(&argv, cc->path);
    add_flags(&argv, source, cc);
    strings_add(&argv, source->path);
    for (; *arguments; arguments++) {
        strings_add(&argv, *arguments);
    }
    os_result_t result = {0};
    bool ok = os_run(&(os_command_t){.argv = argv.items}, &result, problem);
    print_diagnostics(buffer_bytes(&result.errors));
    if (ok && result.exit_status < 0) {
        ok = FAIL(problem, STATUS_SYSTEM, "%s was stopped by a signal", cc->path);
    } else if (ok && result.exit_status && source->is_cpp && lacks_cpp(&result)) {
        ok = FAIL(problem, STATUS_SYSTEM,
                  "%s: %s cannot compile C++ for this target; install g++ (on Debian or Ubuntu, "
                  "build-tools/setup does)",
                  source->path, cc->path);
    } else if (ok && result.exit_status) {
        ok = FAIL(problem, STATUS_BAD_INPUT, "%s: this host file does not compile", source->path);
    }
    if (output) {
        buffer_add_bytes(output, buffer_bytes(&result.output));
    }
    os_result_free(&result);
    strings_free(&argv);
    return ok;
}

/* Takes the quoted path of a line marker, which is escaped as a C string is. */
static void take_quoted(bytes_t *text, buffer_t *path)
{
    size_t at = 0;
    while (at < text->size && text->data[at] != '"') {
        uint8_t byte = text->data[at++];
        if (byte == '\\' && at + 2 < text->size && isdigit(text->data[at])) {
            const uint8_t *digits = text->data + at;
            byte = (uint8_t)((digits[0] & 3) << 6 | (digits[1] & 7) << 3 | (digits[2] & 7));
            at += 3;
        } else if (byte == '\\' && at < text->size) {
            byte = text->data[at++];
            byte = byte == 'n' ? '\n' : byte == 't' ? '\t' : byte;
        }
        buffer_add_byte(path, byte);
    }
    *text = (bytes_t){text->data + at, text->size - at};
}

static bool is_runtime_header(const char *path, const c_compiler_t *cc)
{
    for (size_t i = 0; i < cc->flags.count; i++) {
        const char *flag = cc->flags.items[i];
        if (strstr(flag, "-I") == flag && strstr(path, flag + 2) == path) {
            return true;
        }
    }
    return false;
}

/* A marker with the flag 1 alone enters a file that is not the system's. */
static void note_marker(host_source_t *source, bytes_t line, const c_compiler_t *cc)
{
    bytes_t number;
    bytes_t rest;
    if (!text_split(line, '"', &number, &rest)) {
        return;
    }
    buffer_t path = {0};
    take_quoted(&rest, &path);
    if (bytes_equal_text(rest, "\" 1") && *buffer_text(&path) != '<' &&
        !is_runtime_header(buffer_text(&path), cc)) {
        strings_add(&source->files, buffer_text(&path));
    }
    buffer_free(&path);
}

static bool preprocess(host_source_t *source, const c_compiler_t *native, problem_t *problem)
{
    buffer_t output = {0};
    const char *const arguments[] = {"-E", "-w", "-DCARTC_UNEXPANDED", NULL};
    bool ok = host_source_run_cc(source, native, arguments, &output, problem);
    bytes_t rest = buffer_bytes(&output);
    for (bytes_t line; text_take_line(&rest, &line);) {
        if (line.size && line.data[0] == '#') {
            note_marker(source, line, native);
        } else {
            buffer_format(&source->code, "%.*s\n", BYTES_ARGS(line));
        }
    }
    buffer_free(&output);
    return ok;
}

static bool add_text_of(digest_t *digest, const char *path, problem_t *problem)
{
    buffer_t contents = {0};
    bool ok = os_read_file(path, SOURCE_LIMIT, &contents, problem);
    if (ok && !text_check_encoding(buffer_bytes(&contents), problem)) {
        problem_add_context(problem, "%s", path);
        ok = false;
    }
    bytes_t rest = text_without_mark(buffer_bytes(&contents));
    for (bytes_t line; text_take_line(&rest, &line);) {
        digest_add(digest, line);
    }
    buffer_free(&contents);
    return ok;
}

bool host_source_read(host_source_t *source, const char *path, const c_compiler_t *native,
                      problem_t *problem)
{
    /* The compiler would take such a name for an option. */
    *source = (host_source_t){.path = alloc_format("%s%s", strspn(path, "-@") ? "./" : "", path)};
    source->is_cpp = path_has_extension(path, "cpp") || path_has_extension(path, "cc") ||
                     path_has_extension(path, "cxx");
    strings_add(&source->files, path);
    bool ok = add_text_of(&source->digest, path, problem) && preprocess(source, native, problem);
    /* Even after a failure, since a header's encoding may be the cause. */
    for (size_t i = 1; i < source->files.count; i++) {
        ok = add_text_of(&source->digest, source->files.items[i], problem) && ok;
    }
    source->key = source->digest;
    digest_add(&source->key, buffer_bytes(&source->code));
    digest_add_text(&source->key, path_name(path));
    return ok;
}

void host_source_free(host_source_t *source)
{
    free(source->path);
    strings_free(&source->files);
    buffer_free(&source->code);
}

char *host_source_compile(const host_source_t *source, const c_compiler_t *cc, cache_t *cache,
                          problem_t *problem)
{
    digest_t key = source->key;
    digest_add_digest(&key, cc->identity);
    installation_add_own_stamp(&key);
    char *object = cache_find(cache, key, "o");
    if (object) {
        return object;
    }
    char *scratch = alloc_format("%s/host.o", cache_scratch(cache));
    const char *const arguments[] = {"-O2", "-c", "-o", scratch, NULL};
    if (host_source_run_cc(source, cc, arguments, NULL, problem)) {
        object = cache_store(cache, key, "o", scratch);
    }
    free(scratch);
    return object;
}

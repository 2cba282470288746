#include "wat/assemble.h"

#include "base/os_files.h"
#include "base/text.h"
#include "system/process.h"
#include "system/tools.h"
#include "wasm/module.h"
#include "wat/expand.h"
#include "wat/syntax.h"

enum { ERRORS_SHOWN = 4, EXCERPT_LIMIT = 120 };
/* wat2wasm recurses, and runs out of stack some way past this. */
enum { SAFE_DEPTH = 1000 };

/* Features that cartc lacks are enabled too, so that its reader can refuse them by name. */
static const char *const flags[] = {
    "--debug-names",    "--enable-tail-call",    "--enable-multi-memory", "--enable-extended-const",
    "--enable-threads", "--enable-relaxed-simd", "--enable-memory64",     "--enable-exceptions",
};

typedef struct {
    const char *path;
    bytes_t source;
    wat_expansion_t expansion;
    char *input; /* the file that the assembler reads */
} job_t;

typedef struct {
    uint64_t line; /* of the expansion */
    uint64_t column;
    bytes_t message;
} complaint_t;

static bytes_t line_numbered(bytes_t text, uint64_t number)
{
    bytes_t line = {0};
    while (number && text_take_line(&text, &line)) {
        number--;
    }
    return number ? (bytes_t){0} : line;
}

/* From INPUT:LINE:COLUMN: error: MESSAGE */
static bool parse_complaint(const job_t *job, bytes_t text, complaint_t *complaint)
{
    bool has_place = wat_take_text(&text, job->input) && wat_take_text(&text, ":") &&
                     text_to_u64(wat_take_name(&text), &complaint->line) &&
                     wat_take_text(&text, ":") &&
                     text_to_u64(wat_take_name(&text), &complaint->column);
    if (!has_place || !wat_take_text(&text, ": error: ")) {
        return false;
    }
    complaint->message = text;
    return true;
}

static void add_excerpt(buffer_t *out, bytes_t line)
{
    line = text_trimmed(line);
    buffer_add_text(out, "\n    ");
    for (size_t i = 0; line.size && i < EXCERPT_LIMIT; i++) {
        uint32_t character = text_take_character(&line);
        text_add_character(out, character == '\t' ? ' ' : character);
    }
    buffer_add_text(out, line.size ? "..." : "");
}

static void describe_complaint(const job_t *job, const complaint_t *complaint, buffer_t *out)
{
    const wat_expansion_t *expansion = &job->expansion;
    size_t count = expansion->source_lines.count;
    size_t index = complaint->line - 1 < count ? complaint->line - 1 : count - 1;
    uint32_t number = count ? expansion->source_lines.items[index] : 1;
    bytes_t written = line_numbered(job->source, number);
    buffer_format(out, "%s:%u", job->path, number);
    if (bytes_equal(written, line_numbered(buffer_bytes(&expansion->text), complaint->line))) {
        buffer_format(out, ":%u", (unsigned)complaint->column);
    }
    buffer_format(out, ": %.*s", BYTES_ARGS(complaint->message));
    if (text_trimmed(written).size) {
        add_excerpt(out, written);
    }
}

/* Each parenthesis is a level, and so is each block that is written without one. */
static size_t deepest_nesting(bytes_t text)
{
    size_t depth = 0;
    size_t deepest = 0;
    bool is_folded = false;
    for (bytes_t lexeme; (lexeme = wat_take_lexeme(&text)).size;) {
        bool is_block = bytes_equal_text(lexeme, "block") || bytes_equal_text(lexeme, "loop") ||
                        bytes_equal_text(lexeme, "if");
        if (lexeme.data[0] == '(' || (is_block && !is_folded)) {
            deepest = ++depth > deepest ? depth : deepest;
        } else if (depth && (lexeme.data[0] == ')' || bytes_equal_text(lexeme, "end"))) {
            depth--;
        }
        is_folded = lexeme.data[0] == '(';
    }
    return deepest;
}

/* Restates the assembler's first few errors in terms of what the author wrote. */
static bool explain_failure(const job_t *job, const os_result_t *result, problem_t *problem)
{
    buffer_t all = {0};
    bytes_t errors = buffer_bytes(&result->errors);
    bytes_t previous = {0};
    int shown = 0;
    for (bytes_t line; shown < ERRORS_SHOWN && text_take_line(&errors, &line);) {
        complaint_t complaint;
        if (parse_complaint(job, line, &complaint) && !bytes_equal(complaint.message, previous)) {
            buffer_add_text(&all, shown++ ? "\n" : "");
            describe_complaint(job, &complaint, &all);
            previous = complaint.message;
        }
    }
    size_t depth =
        result->exit_status < 0 ? deepest_nesting(buffer_bytes(&job->expansion.text)) : 0;
    if (shown) {
        problem_set(problem, STATUS_BAD_INPUT, "%s", buffer_text(&all));
    } else if (depth > SAFE_DEPTH) {
        problem_set(problem, STATUS_BAD_INPUT,
                    "%s: the code nests %zu deep, which is too much for wat2wasm; unfold long "
                    "expressions, and keep to the limit of %d nested blocks",
                    job->path, depth, FUNCTION_NESTING_LIMIT);
    } else {
        const char *said = buffer_text(&result->errors);
        problem_set(problem, strstr(said, "error:") ? STATUS_BAD_INPUT : STATUS_SYSTEM,
                    "%s: wat2wasm failed: %.*s", job->path,
                    BYTES_ARGS(text_trimmed(bytes_of_text(*said ? said : "it gave no reason"))));
    }
    buffer_free(&all);
    return false;
}

static bool run_assembler(const job_t *job, const char *program, const char *output,
                          problem_t *problem)
{
    strings_t argv = {0};
    strings_add(&argv, program);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        strings_add(&argv, flags[i]);
    }
    strings_add(&argv, job->input);
    strings_add_format(&argv, "--output=%s", output);
    os_result_t result = {0};
    bool assembled = os_run(&(os_command_t){.argv = argv.items}, &result, problem) &&
                     (!result.exit_status || explain_failure(job, &result, problem));
    os_result_free(&result);
    strings_free(&argv);
    return assembled;
}

/* The path of the module in the cache, or NULL. */
static char *find_or_assemble(job_t *job, cache_t *cache, problem_t *problem)
{
    bytes_t text = buffer_bytes(&job->expansion.text);
    digest_t key = digest_of(text);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        digest_add_text(&key, flags[i]);
    }
    char *stored = cache_find(cache, key, "wasm");
    if (stored) {
        return stored;
    }
    char *program = tool_find_wabt_program("wat2wasm", problem);
    job->input = alloc_format("%s/%s.wat", cache_scratch(cache), digest_hex(key).text);
    char *output = alloc_format("%s/%s.wasm", cache_scratch(cache), digest_hex(key).text);
    if (program && os_write_file(job->input, text, 0, problem) &&
        run_assembler(job, program, output, problem)) {
        stored = cache_store(cache, key, "wasm", output);
    }
    free(output);
    free(job->input);
    free(program);
    return stored;
}

bool wat_assemble(const char *path, bytes_t source, cache_t *cache, buffer_t *module,
                  problem_t *problem)
{
    job_t job = {.path = path, .source = text_without_mark(source)};
    bool expanded = wat_expand(path, source, &job.expansion, problem);
    wat_print_warnings(&job.expansion);
    char *stored = expanded ? find_or_assemble(&job, cache, problem) : NULL;
    bool read = stored && os_read_file(stored, MODULE_SIZE_LIMIT, module, problem);
    free(stored);
    wat_expansion_free(&job.expansion);
    return read;
}

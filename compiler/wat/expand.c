#include "wat/expand.h"

#include "base/log.h"
#include "base/text.h"
#include "wat/macros.h"
#include "wat/obsolete.h"
#include "wat/syntax.h"

enum { OUTPUT_LIMIT = 64 << 20, WARNING_LIMIT = 20, INDENTATION_LIMIT = 32 };

static const struct {
    const char *name;
    wat_command_t *run;
} commands[] = {
    {"=", wat_command_eval},
    {"eval", wat_command_eval},
    {"=64", wat_command_eval64},
    {"eval64", wat_command_eval64},
    {"s", wat_command_string},
    {"str", wat_command_string},
    {"string", wat_command_string},
    {"strings", wat_command_strings},
    {"consts", wat_command_consts},
    {"reserve", wat_command_reserve},
    {"align", wat_command_align},
    {"memory", wat_command_memory},
    {"struct", wat_command_struct},
    {"data", wat_command_data},
    {"load", wat_command_load},
    {"store", wat_command_store},
    {"component", wat_command_component},
    {"attach", wat_command_attach},
    {"system", wat_command_system},
    {"/system", wat_command_end_system},
};

typedef struct {
    wat_macros_t macros;
    wat_expansion_t *expansion;
    const char *path;
    uint32_t line;
    size_t comment_depth;
    size_t output_size; /* of all commands so far, nested ones too */
} expander_t;

/* A command's text between its brackets, and its output. */
typedef struct {
    bytes_t inside;
    size_t output_start;
    size_t output_size;
} call_t;

typedef ARRAY_OF(call_t) calls_t;

PRINTF_LIKE(2, 3) static void warn(expander_t *expander, const char *format, ...)
{
    strings_t *warnings = &expander->expansion->warnings;
    if (warnings->count == WARNING_LIMIT) {
        return;
    }
    buffer_t text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    strings_add_format(warnings, "%s:%u: warning: %.200s", expander->path, expander->line,
                       buffer_text(&text));
    buffer_free(&text);
}

static void warn_of_unknown_command(expander_t *expander, bytes_t name)
{
    nearest_t nearest = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        nearest_offer(&nearest, bytes_of_text(commands[i].name));
    }
    if (nearest_is_close(&nearest)) {
        warn(expander, "unknown command '%.*s'; did you mean %.*s?", BYTES_ARGS(name),
             BYTES_ARGS(nearest.best));
    } else {
        warn(expander, "unknown command '%.*s'", BYTES_ARGS(name));
    }
}

static bool run_command(expander_t *expander, bytes_t inside, buffer_t *out)
{
    bytes_t arguments = text_trimmed(inside);
    bytes_t name = wat_take_argument(&arguments);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!bytes_equal_text(name, commands[i].name)) {
            continue;
        }
        if (!commands[i].run(&expander->macros, &arguments, out)) {
            problem_add_context(expander->macros.problem, "in [[%s]]", commands[i].name);
            return false;
        }
        if (expander->macros.warning.size) {
            warn(expander, "%s", buffer_text(&expander->macros.warning));
            buffer_truncate(&expander->macros.warning, 0);
        }
        if (arguments.size) {
            warn(expander, "[[%s]] ignores '%.*s'; an argument with spaces needs parentheses",
                 commands[i].name, BYTES_ARGS(arguments));
        }
        return true;
    }
    warn_of_unknown_command(expander, name);
    buffer_add_text(out, "[[");
    buffer_add_bytes(out, inside);
    buffer_add_text(out, "]]");
    return true;
}

/* After a [[, takes the rest of the command and gives what is between its brackets. */
static bool take_command(wat_macros_t *macros, bytes_t *text, bytes_t *inside)
{
    *inside = *text;
    for (int depth = 1; depth;) {
        if (!text->size) {
            return WAT_REFUSE(macros, "this [[ has no ]] on the same line");
        }
        if (wat_take_text(text, "]]")) {
            depth--;
        } else if (wat_take_text(text, "[[")) {
            depth++;
        } else if (!wat_take_unit(text)) {
            return WAT_REFUSE(macros, "a literal in a command has no closing quote");
        }
        if (depth > WAT_NESTING_LIMIT) {
            return WAT_REFUSE(macros, "commands nest more than %d deep", WAT_NESTING_LIMIT);
        }
    }
    inside->size -= text->size + strlen("]]");
    return true;
}

static void skip_plain_text(bytes_t *text, size_t *comment_depth)
{
    if (wat_take_comment(text, comment_depth)) {
        return;
    }
    if (text->data[0] == '"') {
        wat_take_quoted(text);
    } else {
        wat_take(text, 1);
    }
}

/* The outermost commands of a line, or of another command. */
static bool find_calls(expander_t *expander, bytes_t text, bool is_in_command, calls_t *calls)
{
    while (text.size) {
        call_t call = {0};
        if (!expander->comment_depth && wat_take_text(&text, "[[")) {
            if (!take_command(&expander->macros, &text, &call.inside)) {
                return false;
            }
            ARRAY_PUSH(calls, call);
        } else if (is_in_command) {
            wat_take_unit(&text);
        } else {
            skip_plain_text(&text, &expander->comment_depth);
        }
    }
    return true;
}

static bool substitute(expander_t *expander, bytes_t text, bool is_in_command, buffer_t *out);

static bool run_call(expander_t *expander, call_t *call, buffer_t *outputs)
{
    /* A comment that opens later on the line does not hide what is nested in this command. */
    size_t comment_depth = expander->comment_depth;
    expander->comment_depth = 0;
    buffer_t inside = {0};
    call->output_start = outputs->size;
    bool ran = substitute(expander, call->inside, true, &inside) &&
               run_command(expander, buffer_bytes(&inside), outputs);
    buffer_free(&inside);
    expander->comment_depth = comment_depth;
    call->output_size = outputs->size - call->output_start;
    expander->output_size += call->output_size;
    return ran && (expander->output_size <= OUTPUT_LIMIT ||
                   WAT_REFUSE(&expander->macros, "the commands' output passes the limit of %d MiB",
                              OUTPUT_LIMIT >> 20));
}

/* The last command on a line runs first. Where each string is put depends on that. */
static bool substitute(expander_t *expander, bytes_t text, bool is_in_command, buffer_t *out)
{
    calls_t calls = {0};
    buffer_t outputs = {0};
    bool ran = find_calls(expander, text, is_in_command, &calls);
    for (size_t i = calls.count; ran && i--;) {
        ran = run_call(expander, &calls.items[i], &outputs);
    }
    for (size_t i = 0; ran && i < calls.count; i++) {
        const call_t *call = &calls.items[i];
        size_t before = (size_t)(call->inside.data - text.data) - strlen("[[");
        buffer_add_bytes(out, wat_take(&text, before));
        buffer_add(out, buffer_text(&outputs) + call->output_start, call->output_size);
        wat_take(&text, call->inside.size + strlen("[[]]"));
    }
    buffer_add_bytes(out, text);
    buffer_free(&outputs);
    free(calls.items);
    return ran;
}

/* The later lines of a command's output take the indentation and ending of the author's line. */
static void add_finished_line(expander_t *expander, bytes_t finished, const char *ending,
                              buffer_t *out)
{
    bytes_t rest = finished;
    wat_skip_spaces(&rest);
    size_t width = finished.size - rest.size;
    bytes_t indentation = {finished.data, width <= INDENTATION_LIMIT ? width : 0};
    ARRAY_PUSH(&expander->expansion->source_lines, expander->line);
    for (bytes_t first; text_split(finished, '\n', &first, &finished);) {
        buffer_add_bytes(out, first);
        buffer_add_text(out, *ending ? ending : "\n");
        buffer_add_bytes(out, indentation);
        ARRAY_PUSH(&expander->expansion->source_lines, expander->line);
    }
    buffer_add_bytes(out, finished);
    buffer_add_text(out, ending);
}

static bool expand_lines(expander_t *expander, bytes_t source, buffer_t *out)
{
    buffer_t finished = {0};
    bool expanded = true;
    for (bytes_t line; expanded && text_take_line(&source, &line);) {
        /* A lone CR becomes LF, since it would not end a comment for every assembler. */
        static const char *const endings[] = {"", "\n", "\r\n"};
        const char *ending = endings[(size_t)(source.data - line.data) - line.size];
        expander->line++;
        buffer_truncate(&finished, 0);
        expanded = substitute(expander, line, false, &finished);
        wat_note_declarations(&expander->macros, buffer_bytes(&finished));
        add_finished_line(expander, buffer_bytes(&finished), ending, out);
    }
    buffer_free(&finished);
    return expanded;
}

static void warn_of_lost_strings(expander_t *expander)
{
    const wat_macros_t *macros = &expander->macros;
    if (macros->has_written_strings && macros->strings_written < macros->strings.bytes.size) {
        warn(expander, "strings were added after the last [[strings]], so they are not in it");
    }
}

static void free_macros(wat_macros_t *macros)
{
    wat_names_clear(&macros->constants);
    wat_names_clear(&macros->locals);
    wat_free_structures(macros);
    wat_string_table_free(&macros->strings);
    buffer_free(&macros->literal);
    buffer_free(&macros->warning);
}

bool wat_expand(const char *path, bytes_t source, wat_expansion_t *expansion, problem_t *problem)
{
    if (!text_check_encoding(source, problem)) {
        problem_add_context(problem, "%s", path);
        return false;
    }
    if (source.size >= 4 && !memcmp(source.data, "\0asm", 4)) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: this is a binary module, not WAT text", path);
    }
    expander_t expander = {.macros.problem = problem, .expansion = expansion, .path = path};
    buffer_t text = {0};
    bool expanded = expand_lines(&expander, text_without_mark(source), &text);
    if (expanded) {
        warn_of_lost_strings(&expander);
        wat_modernise(buffer_bytes(&text), &expansion->text);
    } else {
        problem_add_context(problem, "%s:%u", path, expander.line);
    }
    buffer_free(&text);
    free_macros(&expander.macros);
    return expanded;
}

void wat_print_warnings(const wat_expansion_t *expansion)
{
    for (size_t i = 0; i < expansion->warnings.count; i++) {
        log_notice("%s", expansion->warnings.items[i]);
    }
}

void wat_expansion_free(wat_expansion_t *expansion)
{
    buffer_free(&expansion->text);
    free(expansion->source_lines.items);
    strings_free(&expansion->warnings);
    *expansion = (wat_expansion_t){0};
}

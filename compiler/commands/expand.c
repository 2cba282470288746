#include "wat/expand.h"
#include "base/os_files.h"
#include "commands/command.h"
#include "system/outputs.h"

extern const command_t command_expand;

static bool write_text(bytes_t text, const char *output, problem_t *problem)
{
    if (output) {
        return os_write_file(output, text, 0, problem);
    }
    if (text.size) {
        fwrite(text.data, 1, text.size, stdout); /* main reports a failure */
    }
    return true;
}

static bool expand(const strings_t *inputs, const char *output, problem_t *problem)
{
    const char *input = inputs->items[0];
    if (inputs->count > 1) {
        return FAIL(problem, STATUS_BAD_INPUT, "expand takes one file; name the output with -o");
    }
    if (output && !output_spares(output, input, problem)) {
        return false;
    }
    buffer_t source = {0};
    wat_expansion_t expansion = {0};
    bool expanded = os_read_file(input, WAT_SOURCE_LIMIT, &source, problem) &&
                    wat_expand(input, buffer_bytes(&source), &expansion, problem);
    wat_print_warnings(&expansion);
    bool written = expanded && write_text(buffer_bytes(&expansion.text), output, problem);
    wat_expansion_free(&expansion);
    buffer_free(&source);
    return written;
}

static status_t run(int argc, char **argv)
{
    static const option_t options[] = {
        {"-o", "OUT.wat", "where to write; by default, standard output", OPTION_TEXT, 0, 0, 0},
        {0},
    };
    const char *output = NULL;
    command_line_t line = {.groups = &(option_group_t){options, &output}, .group_count = 1};
    status_t status;
    problem_t problem;
    if (command_parse(&command_expand, &line, 1, argc, argv, &status) &&
        !expand(&line.operands, output, &problem)) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    return status;
}

const command_t command_expand = {
    "expand",
    "FILE.wat [-o OUT.wat]",
    "Run the macro preprocessor alone, giving standard WAT.",
    .run = run,
};

#include "commands/command.h"

bool command_parse(const command_t *command, command_line_t *line, size_t least_operands, int argc,
                   char **argv, status_t *status)
{
    problem_t problem;
    bool parsed = options_parse(line, argc, argv, &problem);
    if (line->wants_help) {
        printf("usage: cartc %s %s\n\n%s\n\n", command->name, command->usage, command->summary);
        options_print_help(line, stdout);
        *status = STATUS_OK;
        return false;
    }
    if (parsed && line->operands.count < least_operands) {
        parsed =
            FAIL(&problem, STATUS_BAD_INPUT, "usage: cartc %s %s", command->name, command->usage);
    }
    *status = parsed ? STATUS_OK : problem_report(&problem);
    return parsed;
}

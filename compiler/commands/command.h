/* A subcommand of cartc. Each is NAME.c or NAME/command.c here, and defines `command_NAME`. */
#pragma once

#include "base/options.h"

typedef struct {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    /* `argv` holds what follows the name. It reports its own problems. */
    status_t (*run)(int argc, char **argv);
} command_t;

/* Parses the arguments. False if the command should end at once with `*status`, because they are
 * wrong, there are fewer than `least_operands`, or help was asked for; it has then said so. */
MUST_USE bool command_parse(const command_t *command, command_line_t *line, size_t least_operands,
                            int argc, char **argv, status_t *status);

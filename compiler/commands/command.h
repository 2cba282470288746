/* A subcommand of cartc. Each is NAME.c or NAME/command.c here, and defines `command_NAME`. */
#pragma once

#include "game/project.h"

typedef struct {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    /* `argv` holds what follows the name. It reports its own problems. */
    status_t (*run)(int argc, char **argv);
    const option_t *project_options; /* its own that may be keys of cart.ini; or NULL */
} command_t;

/* Ends with NULL. */
extern const command_t *const all_commands[];

/* Parses the arguments. False if the command should end at once with `*status`, because they are
 * wrong, there are fewer than `least_operands`, or help was asked for; it has then said so. */
MUST_USE bool command_parse(const command_t *command, command_line_t *line, size_t least_operands,
                            int argc, char **argv, status_t *status);

/* By extension: .wasm and .wat files, and all the rest. */
void command_sort_operands(const command_line_t *line, strings_t *carts, strings_t *others);

/* Reads cart.ini, and sets the options that the command line has left alone. The project must
 * outlive them; free it even after a failure. */
MUST_USE bool command_read_project(const command_line_t *line, project_file_t *project,
                                   problem_t *problem);
/* Unless `files` has a cart already, does that and adds the project's. */
MUST_USE bool command_find_cart(const command_t *command, const command_line_t *line,
                                project_file_t *project, strings_t *files, problem_t *problem);

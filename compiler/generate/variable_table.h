/* The table of consoles/variables.h, by which a game finds a value from its name. */
#pragma once

#include "game/program.h"

/* Defines `variables`, with the program's static variables and then its globals that are exported
 * or have names. */
void variable_table_write(const program_t *program, buffer_t *c);

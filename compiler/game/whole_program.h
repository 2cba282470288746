/* What can be known of a program with a heap only once all its modules are in it. */
#pragma once

#include "game/program.h"

/* Finds the families of its types, and what may throw. Every import must be bound. */
void whole_program_survey(program_t *program);

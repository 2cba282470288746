/* Keeping what the program prints off a terminal that a game is drawing on. */
#pragma once

/* Sends standard output to the scratch file, and standard error too if that is a terminal. With no
 * file, -1, nothing is held back. */
void printing_hold(int scratch);
/* Prints what was held on the terminal, which becomes standard output again. Safe in a signal
 * handler. */
void printing_release(int terminal);

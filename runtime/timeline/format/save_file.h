/* A saved game as a file. */
#pragma once

#include "timeline/format/container.h"

/* Makes the folder, and replaces the file atomically and durably. */
MUST_USE bool save_file_write(const char *path, const cart_t *cart, bytes_t saved_game,
                              problem_t *problem);

/* Reads the rest of an open file. */
MUST_USE bool save_file_read(container_t *file, buffer_t *saved_game, problem_t *problem);

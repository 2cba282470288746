/* Keeps a saved game on disk. A thread does the writing, so no frame waits for the disk. */
#pragma once

#include "consoles/cart.h"

typedef struct saver saver_t;

/* Appends the saved game, if there is one. A file that cannot be used is moved aside, with a
 * notice. False if it cannot be read or moved, since playing on would overwrite it. */
MUST_USE bool saver_load(const char *path, const cart_t *cart, buffer_t *saved_game,
                         problem_t *problem);

/* `stored` is what the file holds now. */
saver_t *saver_new(const char *path, const cart_t *cart, bytes_t stored);
void saver_put(saver_t *saver, bytes_t saved_game);
/* Waits for the last write. False if that failed, which has been reported. Accepts NULL. */
MUST_USE bool saver_close(saver_t *saver);

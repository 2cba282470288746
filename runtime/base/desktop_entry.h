/* A .desktop file, from which a Linux desktop starts a game. */
#pragma once

#include "base/bytes.h"

typedef struct {
    const char *title;
    const char *icon;           /* a name or a path; NULL for the desktop's own for games */
    const char *const *command; /* ends with NULL. The word %k stands for the file's location */
    bool needs_terminal;
} desktop_entry_t;

void desktop_entry_write(const desktop_entry_t *entry, buffer_t *text);

/* The list of keys that F1 shows, as text for a panel. */
#pragma once

#include "player/window/bindings.h"

/* `folder` is where the controls file is, or NULL. */
void key_list_write(buffer_t *text, const bindings_t *bindings, const char *folder);

/* Appends the keys of one action, as the keyboard's layout labels them. False if it has none. */
bool key_list_add_action(buffer_t *text, const bindings_t *bindings, action_t action);

/* The one line of the controls file that applies in a terminal, which has no other actions. */
#pragma once

#include <stdint.h>

/* The typed key that the file in that folder gives to `restart`, if it names just one; or 0. The
 * folder may be NULL. */
uint8_t restart_key_load(const char *folder);

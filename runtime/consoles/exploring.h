/* What `cartc explore` must know of a console, beyond its pads, mouse and keys. */
#pragma once

#include "consoles/console.h"

struct console_exploring {
    /* This many bytes at the start of memory hold only input and output, and no progress. */
    uint32_t own_memory;
    /* With commands: appends [name, {argument: example}] for each that the cart has declared. An
     * example is a text, an integer or a real number, or a list of one of those. */
    void (*list_commands)(void *game, struct json_t *commands);
};

/* The ability of a console whose frames are commands that its cart defines. The board, for a
 * person to play by, comes from the descriptor's draw_as_text. */
#pragma once

#include "consoles/console.h"

/* A frame's input is one packed command. An empty input is a frame in which nothing happens. */
struct console_commands {
    /* Appends the input for a command of the control protocol. `arguments` is an object or NULL.
     * Fails if one is not of the kind that the cart declared. */
    bool (*pack)(void *game, bytes_t name, struct json_t *arguments, buffer_t *input,
                 problem_t *problem);
    /* The same for a line such as "move London", which must name a declared command. */
    bool (*pack_typed)(void *game, bytes_t line, buffer_t *input, problem_t *problem);
    /* Appends the protocol request that gives this input, as a line of ASCII. Takes any bytes. */
    void (*unpack)(bytes_t input, buffer_t *request);

    /* What the latest boot or step said, in lines. It is guest text, so may hold any bytes. */
    bytes_t (*said)(void *game);
    bool (*declares)(void *game, bytes_t command);
    /* Appends a list of the cart's commands and parameters, or all about one command if that is
     * not empty. It is guest text too. */
    void (*help)(void *game, bytes_t command, buffer_t *text);
};

/* Puts a script's input before that of a replay, as when a game gains a title screen. */
#pragma once

#include "consoles/console.h"
#include "timeline/script.h"

/* The frames that a script lasts: up to that of its last line. */
static inline uint64_t prepend_length(const script_t *script)
{
    return script->items[script->count - 1].frame + 1;
}

/* Whether it can go before the replays of that console. */
MUST_USE bool prepend_check(const script_t *script, const char *script_path,
                            const console_t *console, problem_t *problem);

/* The result is a sketch. */
MUST_USE bool prepend_write(const script_t *script, const console_t *console, const char *replay,
                            const char *output, problem_t *problem);

#include "machine/trap.h"

#include <stdio.h>

#include "base/text.h"

const char *trap_kind_name(trap_kind_t kind)
{
    static const char *const names[TRAP_KIND_COUNT] = {
        [TRAP_NONE] = "no trap",
        [TRAP_MEMORY_BOUNDS] = "out of bounds memory access",
        [TRAP_TABLE_BOUNDS] = "out of bounds table access",
        [TRAP_INTEGER_OVERFLOW] = "integer overflow",
        [TRAP_DIVIDE_BY_ZERO] = "integer divide by zero",
        [TRAP_INVALID_CONVERSION] = "invalid conversion to integer",
        [TRAP_UNREACHABLE] = "unreachable executed",
        [TRAP_INDIRECT_CALL] = "bad indirect call",
        [TRAP_CALL_DEPTH] = "call stack exhausted",
        [TRAP_OUT_OF_FUEL] = "out of fuel",
        [TRAP_BAD_RANGE] = "out of bounds range in a host call",
        [TRAP_BAD_ARGUMENT] = "bad argument in a host call",
        [TRAP_ABORT] = "abort",
        [TRAP_ASSERTION] = "assertion failed",
        [TRAP_EXIT] = "exit",
        [TRAP_INTERRUPTED] = "interrupted",
        [TRAP_DIVERGED] = "external call that is not in the replay",
        [TRAP_UNCAUGHT] = "uncaught exception",
        [TRAP_NULL_REFERENCE] = "null reference",
        [TRAP_BAD_CAST] = "failed cast",
        [TRAP_ARRAY_BOUNDS] = "out of bounds array access",
        [TRAP_ALLOCATION] = "too much allocated in one frame",
        [TRAP_HEAP_FULL] = "out of memory for objects",
    };
    return names[kind];
}

trap_text_t trap_describe(const trap_t *trap)
{
    buffer_t text = {0};
    buffer_add_text(&text, trap_kind_name(trap->kind));
    if (trap->detail[0]) {
        buffer_add_text(&text, " (");
        text_add_escaped(&text, bytes_of_text(trap->detail));
        buffer_add_text(&text, ")");
    }
    if (trap->function) {
        buffer_add_text(&text, " in function ");
        text_add_escaped(&text, bytes_of_text(trap->function));
    }
    trap_text_t description;
    size_t size = text.size < sizeof description.text ? text.size : sizeof description.text - 1;
    while ((text.data[size] & 0xC0) == 0x80) { /* never end inside a character */
        size--;
    }
    snprintf(description.text, sizeof description.text, "%.*s", (int)size, buffer_text(&text));
    buffer_free(&text);
    return description;
}

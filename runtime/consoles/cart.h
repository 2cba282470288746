/* What cartc compiles into a game. */
#pragma once

#include "api/table.h"
#include "base/hash.h"
#include "consoles/variables.h"
#include "machine/abi.h"

typedef struct console console_t;

/* What must be the same for two runs to agree on state, and not only on output. */
typedef struct {
    digest_t modules; /* without their names, debug information and other custom sections */
    digest_t font;    /* all zero if there is none, as are the host files */
    digest_t host_files;
    uint64_t fuel;
    uint64_t memory_limit;
} cart_identity_t;

typedef struct {
    const guest_code_t *code;
    const char *file_name; /* without its folder */
    digest_t digest;
} cart_guest_t;

typedef struct {
    const console_t *console;
    const char *title;
    const char *id; /* safe as the name of a folder */
    bytes_t icon;   /* a PNG, or empty */
    bytes_t font;   /* from the console's load_font, or empty */
    cart_identity_t identity;
    digest_t whole_files; /* what files of version 1 have in place of the identity's modules */
    const cart_guest_t *guests; /* one; or where files are seats, one a file in the order given */
    size_t guest_count;
    const api_class_t *const *classes; /* those of --host */
    size_t class_count;
    /* The first guest's, ending with a NULL name. A game with no development tools has none. */
    const cart_variable_t *variables;
    bool is_for_debugger; /* which would stop at each fault that tracking writes causes */
} cart_t;

/* Seats that were given the same file share their code. */
static inline size_t cart_first_with_code(const cart_t *cart, const guest_code_t *code)
{
    size_t first = 0;
    while (cart->guests[first].code != code) {
        first++;
    }
    return first;
}

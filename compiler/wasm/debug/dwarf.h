/* The entries of a module's DWARF, versions 2 to 5, with what they say of variables and types.
 * LLVM's tools read the lines. Whatever is damaged or unknown is left out. */
#pragma once

#include "wasm/module.h"

typedef struct {
    uint32_t offset; /* in .debug_info */
    uint32_t tag;
    uint32_t parent; /* entries, by position; or NO_INDEX */
    uint32_t type;
    uint32_t origin; /* the entry that this one completes */
    bytes_t name;
    uint32_t size;     /* in bytes */
    uint32_t encoding; /* of a base type */
    uint32_t count;    /* of an array's subrange */
    uint32_t place;    /* a static variable's address, or a member's offset */
    bool has_place;
    bool is_bit_field;
} dwarf_entry_t;

/* Each entry's children follow it. */
typedef ARRAY_OF(dwarf_entry_t) dwarf_entries_t;

/* The names point into the module. */
dwarf_entries_t dwarf_read(const module_t *module);

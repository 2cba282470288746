/* The text of WASM-4's trace calls. Each appends UTF-16, as the web runtime's strings are, and
 * traps if it has to read outside memory. */
#pragma once

#include "machine/guest.h"

/* NUL-terminated Latin-1. */
void wasm4_trace_string(buffer_t *line, const guest_memory_t *memory, uint32_t address);
void wasm4_trace_format(buffer_t *line, const guest_memory_t *memory, uint32_t format,
                        uint32_t arguments);

/* Hashing, capturing and serialising a guest, between calls.
 *
 * What a trapped guest holds depends on the optimiser, so its state is the trap's kind alone: it
 * counts as having no memory, globals or tables. */
#pragma once

#include "base/archive.h"
#include "machine/guest.h"

typedef struct {
    uint64_t memory;  /* combines the hashes of the 64 KiB pages */
    uint64_t globals; /* all that guest_sync covers */
} guest_hashes_t;

guest_hashes_t guest_hash(guest_t *guest);

/* Everything but the contents of memory: any trap, memory sizes, globals, tables, dropped
 * segments and any heap. Loading checks every value, and needs a guest fresh from guest_new, whose
 * memories it leaves zeroed for the caller to fill through guest_memory. */
void guest_sync(guest_t *guest, archive_t *archive);

/* A page to store in a file: NULL if it is all zero, past the end, or a trapped guest's. */
const uint8_t *guest_page_in_use(guest_t *guest, uint32_t memory, uint32_t page);

/* All of a guest's state, in memory. Successive images share the parts that did not change. */
typedef struct guest_image guest_image_t;

guest_image_t *guest_capture(guest_t *guest);
/* The bytes of the parts that have changed since the last capture, which the next must copy. */
size_t guest_changed_size(guest_t *guest);
/* Into any guest of the same code and memory limit, trapped or not. */
void guest_restore(guest_t *guest, const guest_image_t *image);
void guest_image_free(guest_image_t *image);
/* The bytes that all live images take, for keeping to a budget. */
size_t guest_image_total_size(void);

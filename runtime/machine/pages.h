/* What is known of each 64 KiB page of a guest, so that hashing or capturing a large memory costs
 * only as much as what was written. A page is made read-only once it has been looked at, and the
 * next write to it faults. */
#pragma once

#include "machine/instance.h"
#include "machine/shared_page.h"

void pages_start_watching(guest_t *guest);
/* Leaves every page writable. */
void pages_forget(guest_t *guest);
/* Call it once the memory has its new size. */
void pages_resized(guest_t *guest, uint32_t memory, uint32_t old_count);
/* From a fault handler: true if the address was in a clean page, which is now writable. */
bool pages_note_write(guest_t *guest, const void *address);

uint64_t pages_hash(guest_t *guest, uint32_t memory, uint64_t seed);
bool pages_is_zero(const guest_t *guest, uint32_t memory, uint32_t page);
/* The bytes of the copies that pages_capture would now make. */
size_t pages_capture_size(guest_t *guest, uint32_t memory);
/* Each takes an array as long as the memory. The caller releases what is captured. */
void pages_capture(guest_t *guest, uint32_t memory, shared_page_t **copies);
void pages_restore(guest_t *guest, uint32_t memory, shared_page_t *const *copies);

/* Address space, page protection and the faults that it raises. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/problem.h"

typedef enum { OS_NO_ACCESS, OS_READ_ONLY, OS_READ_WRITE } os_access_t;

/* Inaccessible address space that costs no memory. Exits with status 4 if there is none. */
uint8_t *os_reserve(size_t size);
void os_release(uint8_t *start, size_t size);
MUST_USE bool os_protect(uint8_t *start, size_t size, os_access_t access);
/* Gives the pages back to the system; they read as zero afterwards. */
void os_discard(uint8_t *start, size_t size);

/* Both handlers run on the thread concerned, and may leave by longjmp. `on_fault` returns true to
 * retry the access, and false if the fault is a bug in this program. An interrupt also fails a
 * blocking read. */
void os_catch_faults(bool (*on_fault)(void *address), void (*on_interrupt)(void));

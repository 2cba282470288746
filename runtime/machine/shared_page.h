/* An immutable copy of a page, which any number of images on any threads may hold. It shares the
 * parts that did not change with the copy before it. NULL stands for a page of zeros. */
#pragma once

#include "machine/abi.h"

typedef struct shared_page shared_page_t;

/* The caller holds the result, which is `earlier` if that is the same. */
shared_page_t *shared_page_copy(const uint8_t *bytes, shared_page_t *earlier);
/* The bytes that shared_page_copy would take: 0 if nothing has changed. */
size_t shared_page_copy_size(const uint8_t *bytes, const shared_page_t *earlier);
void shared_page_read(const shared_page_t *page, uint8_t *bytes);

shared_page_t *shared_page_keep(shared_page_t *page);
void shared_page_release(shared_page_t *page);
/* The bytes that all of them take. */
size_t shared_pages_size(void);

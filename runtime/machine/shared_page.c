#include "machine/shared_page.h"

#include <stdatomic.h>
#include <string.h>

#include "base/alloc.h"

enum { BLOCK_SIZE = 4096, BLOCK_COUNT = GUEST_PAGE_SIZE / BLOCK_SIZE };

typedef struct {
    uint8_t bytes[BLOCK_SIZE];
    atomic_size_t owners;
} block_t;

struct shared_page {
    atomic_size_t owners;
    block_t *blocks[BLOCK_COUNT]; /* NULL for zeros */
};

static atomic_size_t total_size;

static block_t *block_of(const shared_page_t *page, size_t index)
{
    return page ? page->blocks[index] : NULL;
}

/* A bit for each block that differs. */
static unsigned find_changes(const uint8_t *bytes, const shared_page_t *earlier)
{
    static const uint8_t zeros[BLOCK_SIZE];
    unsigned changes = 0;
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        const block_t *block = block_of(earlier, i);
        if (memcmp(bytes + i * BLOCK_SIZE, block ? block->bytes : zeros, BLOCK_SIZE) != 0) {
            changes |= 1u << i;
        }
    }
    return changes;
}

static size_t size_of_changes(unsigned changes)
{
    return changes ? sizeof(shared_page_t) + (size_t)__builtin_popcount(changes) * sizeof(block_t)
                   : 0;
}

size_t shared_page_copy_size(const uint8_t *bytes, const shared_page_t *earlier)
{
    return size_of_changes(find_changes(bytes, earlier));
}

shared_page_t *shared_page_copy(const uint8_t *bytes, shared_page_t *earlier)
{
    unsigned changes = find_changes(bytes, earlier);
    if (!changes) {
        return shared_page_keep(earlier);
    }
    shared_page_t *page = alloc_resize(NULL, 1, sizeof *page);
    atomic_init(&page->owners, 1);
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        block_t *block = block_of(earlier, i);
        if (changes >> i & 1) {
            block = alloc_resize(NULL, 1, sizeof *block);
            atomic_init(&block->owners, 1);
            memcpy(block->bytes, bytes + i * BLOCK_SIZE, BLOCK_SIZE);
        } else if (block) {
            block->owners++;
        }
        page->blocks[i] = block;
    }
    total_size += size_of_changes(changes);
    return page;
}

void shared_page_read(const shared_page_t *page, uint8_t *bytes)
{
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        const block_t *block = block_of(page, i);
        if (block) {
            memcpy(bytes + i * BLOCK_SIZE, block->bytes, BLOCK_SIZE);
        } else {
            memset(bytes + i * BLOCK_SIZE, 0, BLOCK_SIZE);
        }
    }
}

shared_page_t *shared_page_keep(shared_page_t *page)
{
    if (page) {
        page->owners++;
    }
    return page;
}

void shared_page_release(shared_page_t *page)
{
    if (!page || --page->owners) {
        return;
    }
    size_t size = sizeof *page;
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        if (page->blocks[i] && !--page->blocks[i]->owners) {
            free(page->blocks[i]);
            size += sizeof(block_t);
        }
    }
    free(page);
    total_size -= size;
}

size_t shared_pages_size(void)
{
    return total_size;
}

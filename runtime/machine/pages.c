#include "machine/pages.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/os_memory.h"

enum {
    /* Stacks and globals are here. Looking at them again is cheaper than a fault each time. */
    ALWAYS_WRITABLE_PAGES = 4,
};

typedef struct page_record {
    shared_page_t *copy; /* the latest, which may be out of date */
    uint64_t hash;
    volatile bool is_clean; /* read-only; the next two mean nothing otherwise */
    bool has_hash;
    bool matches_copy;
} page_record_t;

static uint8_t zeros[GUEST_PAGE_SIZE]; /* not const, so that it takes no room in the file */

static uint8_t *page_bytes(const guest_t *guest, uint32_t memory, uint32_t page)
{
    return guest->core->memories[memory].data + page * GUEST_PAGE_SIZE;
}

static page_record_t *records_of(guest_t *guest, uint32_t memory)
{
    if (!guest->records) {
        guest->records = alloc_zeroed(guest->code->memory_count, sizeof(page_record_t *));
        for (uint32_t i = 0; i < guest->code->memory_count; i++) {
            guest->records[i] = alloc_zeroed(guest_page_count(guest, i), sizeof(page_record_t));
        }
    }
    return guest->records[memory];
}

static void open_whole_memory(guest_t *guest, uint32_t memory)
{
    bool any_was_clean = false;
    for (uint32_t page = 0; page < guest_page_count(guest, memory); page++) {
        any_was_clean |= guest->records[memory][page].is_clean;
        guest->records[memory][page].is_clean = false;
    }
    const guest_memory_t *whole = &guest->core->memories[memory];
    if (any_was_clean && !os_protect(whole->data, whole->size, OS_READ_WRITE)) {
        alloc_failed("memory for a guest");
    }
}

static void open_page(guest_t *guest, uint32_t memory, uint32_t page)
{
    /* The system limits how finely a mapping can be divided. */
    if (!os_protect(page_bytes(guest, memory, page), GUEST_PAGE_SIZE, OS_READ_WRITE)) {
        open_whole_memory(guest, memory);
    }
    guest->records[memory][page].is_clean = false;
}

/* Protects the written pages from `first` on, whose records must be up to date. */
static void mark_clean(guest_t *guest, uint32_t memory, uint32_t first)
{
    page_record_t *records = guest->records[memory];
    uint32_t count = guest->config.tracks_writes ? guest_page_count(guest, memory) : 0;
    uint32_t page = first > ALWAYS_WRITABLE_PAGES ? first : ALWAYS_WRITABLE_PAGES;
    for (; page < count; page++) {
        uint32_t start = page;
        for (; page < count && !records[page].is_clean; page++) {
            records[page].is_clean = true;
        }
        if (!os_protect(page_bytes(guest, memory, start), (page - start) * GUEST_PAGE_SIZE,
                        OS_READ_ONLY)) {
            open_whole_memory(guest, memory);
            return;
        }
    }
}

void pages_start_watching(guest_t *guest)
{
    if (guest->code->memory_count) {
        records_of(guest, 0);
    }
}

void pages_forget(guest_t *guest)
{
    for (uint32_t memory = 0; guest->records && memory < guest->code->memory_count; memory++) {
        open_whole_memory(guest, memory);
        for (uint32_t page = 0; page < guest_page_count(guest, memory); page++) {
            shared_page_release(guest->records[memory][page].copy);
        }
        free(guest->records[memory]);
    }
    free(guest->records);
}

static uint64_t hash_of_zeros(void)
{
    static _Atomic uint64_t hash;
    if (!hash) {
        hash = hash64(zeros, sizeof zeros, 0);
    }
    return hash;
}

void pages_resized(guest_t *guest, uint32_t memory, uint32_t old_count)
{
    if (!guest->records) {
        return;
    }
    uint32_t count = guest_page_count(guest, memory);
    for (uint32_t page = count; page < old_count; page++) {
        shared_page_release(guest->records[memory][page].copy);
    }
    guest->records[memory] = alloc_resize(guest->records[memory], count, sizeof(page_record_t));
    for (uint32_t page = old_count; page < count; page++) {
        guest->records[memory][page] = (page_record_t){.matches_copy = true};
    }
    mark_clean(guest, memory, old_count);
}

bool pages_note_write(guest_t *guest, const void *address)
{
    size_t offset = (size_t)((const uint8_t *)address - guest->reservation->base);
    uint32_t memory = (uint32_t)(offset / GUEST_MEMORY_STRIDE);
    uint32_t page = (uint32_t)(offset % GUEST_MEMORY_STRIDE / GUEST_PAGE_SIZE);
    if (!guest->config.tracks_writes || page >= guest_page_count(guest, memory) ||
        !guest->records[memory][page].is_clean) {
        return false;
    }
    open_page(guest, memory, page);
    return true;
}

static bool is_known_to_be(const page_record_t *record, const shared_page_t *copy)
{
    return record->is_clean && record->matches_copy && record->copy == copy;
}

static page_record_t *without_stale_facts(page_record_t *record)
{
    if (!record->is_clean) {
        record->has_hash = record->matches_copy = false;
    }
    return record;
}

uint64_t pages_hash(guest_t *guest, uint32_t memory, uint64_t seed)
{
    page_record_t *records = records_of(guest, memory);
    for (uint32_t page = 0; page < guest_page_count(guest, memory); page++) {
        page_record_t *record = without_stale_facts(&records[page]);
        if (!record->has_hash) {
            record->hash = is_known_to_be(record, NULL)
                               ? hash_of_zeros()
                               : hash64(page_bytes(guest, memory, page), GUEST_PAGE_SIZE, 0);
            record->has_hash = true;
        }
        seed = hash64(&record->hash, sizeof record->hash, seed);
    }
    mark_clean(guest, memory, 0);
    return seed;
}

bool pages_is_zero(const guest_t *guest, uint32_t memory, uint32_t page)
{
    return (guest->records && is_known_to_be(&guest->records[memory][page], NULL)) ||
           !memcmp(page_bytes(guest, memory, page), zeros, sizeof zeros);
}

size_t pages_capture_size(guest_t *guest, uint32_t memory)
{
    page_record_t *records = records_of(guest, memory);
    size_t size = 0;
    for (uint32_t page = 0; page < guest_page_count(guest, memory); page++) {
        if (!without_stale_facts(&records[page])->matches_copy) {
            size += shared_page_copy_size(page_bytes(guest, memory, page), records[page].copy);
        }
    }
    return size;
}

void pages_capture(guest_t *guest, uint32_t memory, shared_page_t **copies)
{
    page_record_t *records = records_of(guest, memory);
    for (uint32_t page = 0; page < guest_page_count(guest, memory); page++) {
        page_record_t *record = &records[page];
        if (!without_stale_facts(record)->matches_copy) {
            shared_page_t *earlier = record->copy;
            record->copy = shared_page_copy(page_bytes(guest, memory, page), earlier);
            shared_page_release(earlier);
        }
        record->matches_copy = true;
        copies[page] = shared_page_keep(record->copy);
    }
    mark_clean(guest, memory, 0);
}

void pages_restore(guest_t *guest, uint32_t memory, shared_page_t *const *copies)
{
    page_record_t *records = records_of(guest, memory);
    for (uint32_t page = 0; page < guest_page_count(guest, memory); page++) {
        page_record_t *record = &records[page];
        if (is_known_to_be(record, copies[page])) {
            continue;
        }
        if (record->is_clean) {
            open_page(guest, memory, page);
        }
        shared_page_read(copies[page], page_bytes(guest, memory, page));
        shared_page_t *replaced = record->copy;
        *record = (page_record_t){.copy = shared_page_keep(copies[page]), .matches_copy = true};
        shared_page_release(replaced);
    }
    mark_clean(guest, memory, 0);
}

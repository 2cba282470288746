#include "machine/state.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "machine/pages.h"

struct guest_image {
    trap_t trap;
    buffer_t fields;
    size_t page_count;
    shared_page_t *pages[]; /* of each memory in turn */
};

static _Atomic size_t size_of_images;

static uint32_t live_memory_count(const guest_t *guest)
{
    return guest->trap.kind == TRAP_NONE ? guest->code->memory_count : 0;
}

/* Sizes only grow from their initial values, so in a fresh guest each can be checked alone. */
static void sync_memory_sizes(guest_t *guest, archive_t *archive, bool is_trusted)
{
    for (uint32_t i = 0; i < guest->code->memory_count; i++) {
        uint32_t pages = guest_page_count(guest, i);
        ARCHIVE_NUMBER(archive, &pages);
        if (archive_is_loading(archive) &&
            archive_require(archive, is_trusted || guest_memory_may_have(guest, i, pages),
                            "a memory's size is outside its limits")) {
            guest_resize_memory(guest, i, pages);
        }
    }
}

static void sync_globals(guest_t *guest, archive_t *archive)
{
    const uint64_t most[] = {[SLOT_32] = UINT32_MAX,
                             [SLOT_64] = UINT64_MAX,
                             [SLOT_FUNCTION] = guest->code->function_count};
    for (uint32_t i = 0; i < guest->code->slot_count; i++) {
        uint64_t value = *guest_slot(guest, i);
        ARCHIVE_NUMBER(archive, &value);
        if (archive_require(archive, value <= most[guest->code->slots[i].kind],
                            "a global holds a value that its type cannot")) {
            *guest_slot(guest, i) = value;
        }
    }
}

static void sync_table(guest_t *guest, uint32_t index, archive_t *archive, bool is_trusted)
{
    guest_table_t *table = &guest->core->tables[index];
    uint32_t size = table->size;
    ARCHIVE_NUMBER(archive, &size);
    if (!archive_is_loading(archive)) {
        archive_bytes(archive, table->items, size * sizeof *table->items);
        return;
    }
    if (!archive_require(archive, is_trusted || guest_table_may_have(guest, index, size),
                         "a table's size is outside its limits")) {
        return;
    }
    guest_resize_table(guest, index, size);
    uint32_t most =
        guest->code->tables[index].holds_functions ? guest->code->function_count : UINT32_MAX;
    for (uint32_t i = 0; i < size; i++) {
        archive_at_most(archive, &table->items[i], most, "a table names a function that is absent");
    }
}

static void sync_fields(guest_t *guest, archive_t *archive, bool is_trusted)
{
    uint32_t kind = guest->trap.kind;
    archive_at_most(archive, &kind, TRAP_KIND_COUNT - 1, "the kind of trap is unknown");
    if (archive_is_loading(archive)) {
        guest->trap = (trap_t){.kind = (trap_kind_t)kind};
    }
    if (kind != TRAP_NONE) {
        return;
    }
    if (guest->code->heap && !archive_is_loading(archive)) {
        guest_heap_collect(guest);
    }
    sync_memory_sizes(guest, archive, is_trusted);
    sync_globals(guest, archive);
    for (uint32_t i = 0; i < guest->code->table_count; i++) {
        sync_table(guest, i, archive, is_trusted);
    }
    for (uint32_t i = 0; i < guest->code->segment_count; i++) {
        archive_bool(archive, &guest->dropped[i]);
    }
    if (guest->code->heap) {
        guest_heap_sync(guest, archive, is_trusted);
    }
}

void guest_sync(guest_t *guest, archive_t *archive)
{
    sync_fields(guest, archive, false);
}

static bytes_t saved_fields(guest_t *guest)
{
    buffer_truncate(&guest->scratch, 0);
    archive_t archive = archive_saving_to(&guest->scratch);
    guest_sync(guest, &archive);
    return buffer_bytes(&guest->scratch);
}

guest_hashes_t guest_hash(guest_t *guest)
{
    bytes_t fields = saved_fields(guest);
    guest_hashes_t hashes = {.globals = hash64(fields.data, fields.size, 0)};
    for (uint32_t i = 0; i < live_memory_count(guest); i++) {
        hashes.memory = pages_hash(guest, i, hashes.memory);
    }
    return hashes;
}

const uint8_t *guest_page_in_use(guest_t *guest, uint32_t memory, uint32_t page)
{
    if (memory >= live_memory_count(guest) || page >= guest_page_count(guest, memory) ||
        pages_is_zero(guest, memory, page)) {
        return NULL;
    }
    return guest->core->memories[memory].data + page * GUEST_PAGE_SIZE;
}

static size_t image_size(const guest_image_t *image)
{
    return sizeof *image + image->page_count * sizeof(shared_page_t *) + image->fields.capacity;
}

guest_image_t *guest_capture(guest_t *guest)
{
    size_t page_count = 0;
    for (uint32_t i = 0; i < live_memory_count(guest); i++) {
        page_count += guest_page_count(guest, i);
    }
    guest_image_t *image = alloc_zeroed(1, sizeof *image + page_count * sizeof(shared_page_t *));
    image->trap = guest->trap;
    buffer_add_bytes(&image->fields, saved_fields(guest));
    for (uint32_t i = 0; i < live_memory_count(guest); i++) {
        pages_capture(guest, i, image->pages + image->page_count);
        image->page_count += guest_page_count(guest, i);
    }
    size_of_images += image_size(image);
    return image;
}

size_t guest_changed_size(guest_t *guest)
{
    size_t size = guest_heap_size(guest);
    for (uint32_t i = 0; i < live_memory_count(guest); i++) {
        size += pages_capture_size(guest, i);
    }
    return size;
}

void guest_restore(guest_t *guest, const guest_image_t *image)
{
    archive_t archive = archive_loading_from(buffer_bytes(&image->fields));
    sync_fields(guest, &archive, true);
    guest->trap = image->trap;
    shared_page_t *const *pages = image->pages;
    for (uint32_t i = 0; i < live_memory_count(guest); i++) {
        pages_restore(guest, i, pages);
        pages += guest_page_count(guest, i);
    }
}

void guest_image_free(guest_image_t *image)
{
    if (!image) {
        return;
    }
    size_of_images -= image_size(image);
    for (size_t i = 0; i < image->page_count; i++) {
        shared_page_release(image->pages[i]);
    }
    buffer_free(&image->fields);
    free(image);
}

size_t guest_image_total_size(void)
{
    return size_of_images + shared_pages_size();
}

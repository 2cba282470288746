#include "consoles/grid/screen.h"

#include "base/alloc.h"
#include "base/hash.h"

enum {
    BYTES_PER_CELL = 2 * sizeof(uint32_t) + 1,
    /* wasm-ld puts no variable below this, and no side is so long. */
    LOWEST_VARIABLE_ADDRESS = 1024,
};

static size_t cell_count(const grid_screen_t *screen)
{
    return (size_t)screen->width * screen->height;
}

static void resize(grid_screen_t *screen, uint32_t width, uint32_t height)
{
    if (width != screen->width || height != screen->height) {
        screen->width = width;
        screen->height = height;
        screen->planes = alloc_resize(screen->planes, cell_count(screen), BYTES_PER_CELL);
    }
}

static void rehash(grid_screen_t *screen)
{
    screen->hash = hash64(screen->planes, cell_count(screen) * BYTES_PER_CELL, screen->width);
}

void grid_screen_clear(grid_screen_t *screen)
{
    resize(screen, GRID_COLUMNS, GRID_ROWS);
    memset(screen->planes, 0, cell_count(screen) * BYTES_PER_CELL);
    rehash(screen);
}

void grid_screen_free(grid_screen_t *screen)
{
    free(screen->planes);
}

cell_screen_t grid_screen_cells(const grid_screen_t *screen)
{
    const uint32_t *backgrounds = screen->planes + cell_count(screen);
    const uint8_t *characters = (const uint8_t *)(backgrounds + cell_count(screen));
    return (cell_screen_t){screen->width, screen->height, characters, screen->planes, backgrounds};
}

grid_display_t grid_display_find(const guest_t *guest)
{
    return (grid_display_t){
        guest_find(guest, "width", GUEST_GLOBAL), guest_find(guest, "height", GUEST_GLOBAL),
        guest_find(guest, "chars", GUEST_GLOBAL), guest_find(guest, "fg", GUEST_GLOBAL),
        guest_find(guest, "bg", GUEST_GLOBAL),
    };
}

PRINTF_LIKE(3, 4)
static void trap_display(guest_t *guest, trap_kind_t kind, const char *format, ...)
{
    buffer_t detail = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&detail, format, arguments);
    va_end(arguments);
    guest_kill(guest, kind, buffer_text(&detail));
    buffer_free(&detail);
}

/* NULL, having killed the guest, unless all of what the global points to is in memory. */
static const uint8_t *follow(guest_t *guest, const guest_memory_t *memory,
                             const guest_export_t *global, uint64_t size)
{
    uint32_t address = (uint32_t)guest_read_global(guest, global);
    const uint8_t *bytes = guest_range(memory, address, size);
    if (!bytes) {
        trap_display(guest, TRAP_BAD_RANGE,
                     "the display's '%s' points to %zu bytes at %u, outside its memory of %zu",
                     global->name, (size_t)size, address, (size_t)memory->size);
    }
    return bytes;
}

/* C, Rust and Zig export a variable as an immutable global that holds its address. */
static bool read_side(guest_t *guest, const guest_memory_t *memory, const guest_export_t *global,
                      uint32_t *side)
{
    *side = (uint32_t)guest_read_global(guest, global);
    if (!global->is_mutable && *side >= LOWEST_VARIABLE_ADDRESS) {
        const uint8_t *variable = follow(guest, memory, global, sizeof *side);
        if (!variable) {
            return false;
        }
        *side = load_u32(variable);
    }
    if (*side > GRID_SIDE_LIMIT) {
        trap_display(guest, TRAP_BAD_ARGUMENT, "the display's %s is %d; it must be from 0 to %d",
                     global->name, (int32_t)*side, GRID_SIDE_LIMIT);
    }
    return *side <= GRID_SIDE_LIMIT;
}

/* From 0xRRGGBBxx. This is most of the cost of a key press, so it takes four at a time. */
static void copy_colours(uint32_t *to, const uint8_t *from, size_t count)
{
    size_t i = 0;
    for (uint32_t __attribute__((vector_size(16))) four; i + 4 <= count; i += 4) {
        memcpy(&four, from + i * sizeof *to, sizeof four);
        four >>= 8;
        memcpy(to + i, &four, sizeof four);
    }
    for (; i < count; i++) {
        to[i] = load_u32(from + i * sizeof *to) >> 8;
    }
}

bool grid_screen_read(grid_screen_t *screen, guest_t *guest, const grid_display_t *display)
{
    const guest_memory_t *memory = guest_module_memory(guest, display->characters->module);
    uint32_t width;
    uint32_t height;
    if (!read_side(guest, memory, display->width, &width) ||
        !read_side(guest, memory, display->height, &height)) {
        return false;
    }
    size_t count = (size_t)width * height;
    if (!count) {
        grid_screen_clear(screen);
        return true;
    }
    size_t colour_size = count * sizeof(uint32_t);
    const uint8_t *characters = follow(guest, memory, display->characters, count);
    const uint8_t *ink =
        characters ? follow(guest, memory, display->foregrounds, colour_size) : NULL;
    const uint8_t *paper = ink ? follow(guest, memory, display->backgrounds, colour_size) : NULL;
    if (!paper) {
        return false;
    }
    resize(screen, width, height);
    copy_colours(screen->planes, ink, count);
    copy_colours(screen->planes + count, paper, count);
    memcpy(screen->planes + 2 * count, characters, count);
    rehash(screen);
    return true;
}

void grid_screen_sync(grid_screen_t *screen, archive_t *archive)
{
    static const char bad_size[] = "the screen's size is out of range";
    uint32_t width = screen->width;
    uint32_t height = screen->height;
    archive_at_most(archive, &width, GRID_SIDE_LIMIT, bad_size);
    archive_at_most(archive, &height, GRID_SIDE_LIMIT, bad_size);
    if (!archive_require(archive, width && height, bad_size)) {
        return;
    }
    resize(screen, width, height);
    archive_bytes(archive, screen->planes, cell_count(screen) * BYTES_PER_CELL);
    if (archive_is_loading(archive)) {
        uint32_t all_bits = 0;
        for (size_t i = 0; i < 2 * cell_count(screen); i++) {
            all_bits |= screen->planes[i];
        }
        archive_require(archive, all_bits <= 0xFFFFFF, "a colour has more than 24 bits");
        rehash(screen);
    }
}

#include <zstd.h>

#include "timeline/format/snapshot.h"

uint8_t *snapshot_page_address(game_t *game, const page_chunk_t *page)
{
    guest_t *guest = page->guest < api_host_guest_count(game->host)
                         ? api_host_guest(game->host, page->guest)
                         : NULL;
    if (!guest || page->memory >= guest_memory_count(guest) || page->index > UINT32_MAX) {
        return NULL;
    }
    return guest_range(guest_memory(guest, (uint32_t)page->memory), page->index * GUEST_PAGE_SIZE,
                       GUEST_PAGE_SIZE);
}

static bool decompress(uint8_t *to, size_t size, bytes_t from)
{
    return ZSTD_decompress(to, size, from.data, from.size) == size;
}

static bool next_page(container_t *file, page_chunk_t *page, problem_t *problem)
{
    *page = (page_chunk_t){0};
    return container_next(file, problem) && container_read(file, &chunk_page, page, problem);
}

bool snapshot_skip_pages(container_t *file, uint64_t count, problem_t *problem)
{
    page_chunk_t page;
    while (count && next_page(file, &page, problem)) {
        count--;
    }
    return !count;
}

static bool comes_after(const page_chunk_t *page, const page_chunk_t *before)
{
    return page->guest != before->guest     ? page->guest > before->guest
           : page->memory != before->memory ? page->memory > before->memory
                                            : page->index > before->index;
}

static bool load_pages(container_t *file, game_t *game, uint64_t count, problem_t *problem)
{
    page_chunk_t page = {0};
    for (uint64_t i = 0; i < count; i++) {
        page_chunk_t before = page;
        if (!next_page(file, &page, problem)) {
            return false;
        }
        uint8_t *to = snapshot_page_address(game, &page);
        if (!to || (i && !comes_after(&page, &before))) {
            return container_damaged(file, problem, "a page is out of order or outside memory");
        }
        if (!decompress(to, GUEST_PAGE_SIZE, page.data)) {
            return container_damaged(file, problem, "a page does not decompress");
        }
    }
    return true;
}

static bool load_state(container_t *file, game_t *game, const start_chunk_t *chunk,
                       problem_t *problem)
{
    /* An error, or an unknown size, is also a very large number. */
    unsigned long long size = ZSTD_getFrameContentSize(chunk->state.data, chunk->state.size);
    buffer_t state = {0};
    bool unpacked =
        size <= CHUNK_SIZE_LIMIT && decompress(buffer_extend(&state, size), size, chunk->state);
    archive_t archive = archive_loading_from(buffer_bytes(&state));
    if (archive_require(&archive, unpacked, "the state does not decompress")) {
        game_sync(game, &archive);
        archive_require(&archive, game->frame == chunk->frame, "it gives two frame numbers");
    }
    bool ok =
        archive_finish(&archive, problem) || container_damaged(file, problem, "%s", archive.error);
    buffer_free(&state);
    return ok;
}

game_t *snapshot_read(snapshot_source_t *source, const game_config_t *config, problem_t *problem)
{
    container_t *file = source->file;
    source->start = file->chunk_offset;
    start_chunk_t chunk;
    game_start_t start;
    if (!start_read(file, &chunk_snapshot, &chunk, &start, problem)) {
        return NULL;
    }
    game_t *game = game_new(config, &start, problem);
    game_start_free(&start);
    if (!game) {
        problem_add_context(problem, "%s", file->path);
        return NULL;
    }
    if (!load_state(file, game, &chunk, problem) || !load_pages(file, game, chunk.pages, problem)) {
        game_free(game);
        return NULL;
    }
    source->end = container_tell(file);
    return game;
}

static bool check_cart(const container_t *file, const cart_t *cart, problem_t *problem)
{
    const char *change = container_cart_change(file, cart);
    return !change || FAIL(problem, STATUS_BAD_INPUT,
                           "%s: it is a snapshot of another cart (%s); only the cart that made it "
                           "can load it",
                           file->path, change);
}

static game_t *read_whole(snapshot_source_t *source, const game_config_t *config,
                          problem_t *problem)
{
    container_t *file = source->file;
    bool is_ours = container_expect(file, FILE_SNAPSHOT, config->cart, problem) &&
                   check_cart(file, config->cart, problem) && container_next(file, problem);
    game_t *game = is_ours ? snapshot_read(source, config, problem) : NULL;
    if (game && !(container_next(file, problem) && container_finish(file, problem))) {
        game_free(game);
        game = NULL;
    }
    return game;
}

game_t *snapshot_read_file(const char *path, const game_config_t *config, snapshot_source_t *source,
                           problem_t *problem)
{
    return container_open(source->file, path, problem) ? read_whole(source, config, problem) : NULL;
}

game_t *snapshot_read_bytes(bytes_t bytes, const game_config_t *config, problem_t *problem)
{
    container_t file;
    game_t *game = container_open_bytes(&file, bytes, "the snapshot", problem)
                       ? read_whole(&(snapshot_source_t){.file = &file}, config, problem)
                       : NULL;
    container_close(&file);
    return game;
}

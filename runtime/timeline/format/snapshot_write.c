#include <zstd.h>

#include "base/os_draft.h"
#include "machine/state.h"
#include "timeline/format/snapshot.h"

enum { COMPRESSION_LEVEL = 1, WRITE_SIZE = 1 << 18 };

typedef struct {
    ZSTD_CCtx *compressor;
    buffer_t compressed;
    buffer_t *chunks;  /* not yet written */
    os_draft_t *draft; /* or NULL, to leave them there */
} writer_t;

uint64_t snapshot_visit_pages(game_t *game, page_visitor_t *visit, void *context)
{
    uint64_t count = 0;
    for (size_t i = 0; i < api_host_guest_count(game->host); i++) {
        guest_t *guest = api_host_guest(game->host, i);
        for (uint32_t memory = 0; memory < guest_memory_count(guest); memory++) {
            uint64_t pages = guest_memory(guest, memory)->size / GUEST_PAGE_SIZE;
            for (uint32_t index = 0; index < pages; index++) {
                const uint8_t *data = guest_page_in_use(guest, memory, index);
                count += data != NULL;
                if (data && visit) {
                    visit(context, &(page_chunk_t){i, memory, index, {data, GUEST_PAGE_SIZE}});
                }
            }
        }
    }
    return count;
}

static bytes_t compress(writer_t *writer, bytes_t bytes)
{
    buffer_truncate(&writer->compressed, 0);
    size_t room = ZSTD_compressBound(bytes.size);
    uint8_t *to = buffer_extend(&writer->compressed, room);
    size_t size =
        ZSTD_compressCCtx(writer->compressor, to, room, bytes.data, bytes.size, COMPRESSION_LEVEL);
    if (ZSTD_isError(size)) {
        alloc_failed("memory for compressing a snapshot");
    }
    return (bytes_t){to, size};
}

static void write_page(void *context, const page_chunk_t *page)
{
    writer_t *writer = context;
    page_chunk_t chunk = *page;
    chunk.data = compress(writer, page->data);
    container_add_chunk(writer->chunks, &chunk_page, &chunk);
    if (writer->draft && writer->chunks->size >= WRITE_SIZE) {
        os_draft_add(writer->draft, buffer_bytes(writer->chunks));
        buffer_truncate(writer->chunks, 0);
    }
}

/* False if a reader would refuse it for its size. */
static bool add_snapshot_chunk(writer_t *writer, game_t *game)
{
    game_start_t start = game->start;
    start.saved_game = buffer_bytes(&game->saved_game);
    buffer_t parameters = {0};
    start_chunk_t chunk = {.frame = game->frame, .first_frame = start.first_frame};
    start_encode(&start, &chunk, &parameters);
    chunk.pages = snapshot_visit_pages(game, NULL, NULL);

    buffer_t state = {0};
    archive_t archive = archive_saving_to(&state);
    game_sync(game, &archive);
    chunk.state = compress(writer, buffer_bytes(&state));
    size_t before = writer->chunks->size;
    container_add_chunk(writer->chunks, &chunk_snapshot, &chunk);
    bool fits = state.size <= CHUNK_SIZE_LIMIT && writer->chunks->size - before <= CHUNK_SIZE_LIMIT;
    buffer_free(&state);
    buffer_free(&parameters);
    return fits;
}

static bool write_game(game_t *game, buffer_t *chunks, os_draft_t *draft, problem_t *problem)
{
    writer_t writer = {.compressor = ZSTD_createCCtx(), .chunks = chunks, .draft = draft};
    if (!writer.compressor) {
        alloc_failed("memory for compressing a snapshot");
    }
    bool fits = add_snapshot_chunk(&writer, game);
    if (fits) {
        snapshot_visit_pages(game, write_page, &writer);
    }
    buffer_free(&writer.compressed);
    ZSTD_freeCCtx(writer.compressor);
    return fits || FAIL(problem, STATUS_BAD_INPUT,
                        "the state outside memory is larger than the limit of %d MiB",
                        CHUNK_SIZE_LIMIT >> 20);
}

static bool write_whole(game_t *game, buffer_t *chunks, os_draft_t *draft, problem_t *problem)
{
    file_version_t version =
        game->start.behaviour || game->start.first_frame ? FILE_VERSION_2 : FILE_VERSION_1;
    container_add_header(chunks, FILE_SNAPSHOT, version, game->config.cart);
    bool ok = write_game(game, chunks, draft, problem);
    container_add_chunk(chunks, &chunk_end, NULL);
    return ok;
}

bool snapshot_write_chunks(game_t *game, buffer_t *out, problem_t *problem)
{
    return write_game(game, out, NULL, problem);
}

bool snapshot_write_bytes(game_t *game, buffer_t *out, problem_t *problem)
{
    return write_whole(game, out, NULL, problem);
}

bool snapshot_write_file(game_t *game, const char *path, problem_t *problem)
{
    os_draft_t *draft = os_draft_begin(path, OS_WRITE_SYNCED);
    buffer_t chunks = {0};
    bool ok = write_whole(game, &chunks, draft, problem);
    if (ok) {
        os_draft_add(draft, buffer_bytes(&chunks));
        ok = os_draft_finish(draft, problem);
    } else {
        os_draft_discard(draft);
        problem_add_context(problem, "%s", path);
    }
    buffer_free(&chunks);
    return ok;
}

#include <zstd.h>

#include "base/os_draft.h"
#include "machine/state.h"
#include "timeline/format/snapshot.h"

enum { COMPRESSION_LEVEL = 1, WRITE_SIZE = 1 << 18 };

typedef struct {
    ZSTD_CCtx *compressor;
    buffer_t compressed;
    buffer_t chunks; /* not yet written */
    os_draft_t *draft;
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

static void write_chunks(writer_t *writer)
{
    os_draft_add(writer->draft, buffer_bytes(&writer->chunks));
    buffer_truncate(&writer->chunks, 0);
}

static void write_page(void *context, const page_chunk_t *page)
{
    writer_t *writer = context;
    page_chunk_t chunk = *page;
    chunk.data = compress(writer, page->data);
    container_add_chunk(&writer->chunks, &chunk_page, &chunk);
    if (writer->chunks.size >= WRITE_SIZE) {
        write_chunks(writer);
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
    size_t before = writer->chunks.size;
    container_add_chunk(&writer->chunks, &chunk_snapshot, &chunk);
    bool fits = state.size <= CHUNK_SIZE_LIMIT && writer->chunks.size - before <= CHUNK_SIZE_LIMIT;
    buffer_free(&state);
    buffer_free(&parameters);
    return fits;
}

bool snapshot_write_file(game_t *game, const char *path, problem_t *problem)
{
    writer_t writer = {.compressor = ZSTD_createCCtx()};
    if (!writer.compressor) {
        alloc_failed("memory for compressing a snapshot");
    }
    file_version_t version =
        game->start.behaviour || game->start.first_frame ? FILE_VERSION_2 : FILE_VERSION_1;
    container_add_header(&writer.chunks, FILE_SNAPSHOT, version, game->config.cart);
    bool ok = add_snapshot_chunk(&writer, game) ||
              FAIL(problem, STATUS_BAD_INPUT,
                   "%s: the state outside memory is larger than the limit of %d MiB", path,
                   CHUNK_SIZE_LIMIT >> 20);
    if (ok) {
        writer.draft = os_draft_begin(path, OS_WRITE_SYNCED);
        snapshot_visit_pages(game, write_page, &writer);
        container_add_chunk(&writer.chunks, &chunk_end, NULL);
        write_chunks(&writer);
        ok = os_draft_finish(writer.draft, problem);
    }
    buffer_free(&writer.chunks);
    buffer_free(&writer.compressed);
    ZSTD_freeCCtx(writer.compressor);
    return ok;
}

/* A whole game as chunks: a snapshot chunk, then the pages of memory that are not all zero. */
#pragma once

#include "timeline/format/start.h"

/* The game must not have trapped. Each fails if a reader would refuse the result for its size. */
MUST_USE bool snapshot_write_file(game_t *game, const char *path, problem_t *problem);
/* Appends what that file would hold. */
MUST_USE bool snapshot_write_bytes(game_t *game, buffer_t *out, problem_t *problem);
/* Appends it without the header and the end, for a replay. */
MUST_USE bool snapshot_write_chunks(game_t *game, buffer_t *out, problem_t *problem);

/* Where a snapshot's chunks lie in a file that is still open, for a recording to copy them. */
typedef struct {
    container_t *file;
    uint64_t start;
    uint64_t end;
} snapshot_source_t;

/* Each reads from the source's file and sets the rest of it. It makes a new game, having checked
 * every value, or returns NULL. */

/* Opens the file, which the caller closes either way. */
game_t *snapshot_read_file(const char *path, const game_config_t *config, snapshot_source_t *source,
                           problem_t *problem);
/* The file's current chunk is the snapshot chunk; afterwards it is the last page. */
game_t *snapshot_read(snapshot_source_t *source, const game_config_t *config, problem_t *problem);

/* The same for what snapshot_write_bytes gave. */
game_t *snapshot_read_bytes(bytes_t bytes, const game_config_t *config, problem_t *problem);

/* Reads past the pages that a snapshot chunk announces. */
MUST_USE bool snapshot_skip_pages(container_t *file, uint64_t count, problem_t *problem);

typedef void page_visitor_t(void *context, const page_chunk_t *page);

/* Offers each page that a snapshot holds, uncompressed, to any visitor, and returns their number.
 */
uint64_t snapshot_visit_pages(game_t *game, page_visitor_t *visit, void *context);
/* Where the page belongs; NULL if the game has no such page. */
uint8_t *snapshot_page_address(game_t *game, const page_chunk_t *page);

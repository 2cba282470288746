/* A whole game as chunks: a snapshot chunk, then the pages of memory that are not all zero. */
#pragma once

#include "timeline/format/start.h"

/* The game must not have trapped. */
MUST_USE bool snapshot_write_file(game_t *game, const char *path, problem_t *problem);

/* Each makes a new game, having checked every value, or returns NULL. Unless `chunks` is NULL it
 * receives the chunks as they were read, for a recording. */
game_t *snapshot_read_file(const char *path, const game_config_t *config, buffer_t *chunks,
                           problem_t *problem);
/* The file's current chunk is the snapshot chunk; afterwards it is the last page. */
game_t *snapshot_read(container_t *file, const game_config_t *config, buffer_t *chunks,
                      problem_t *problem);

/* Reads past the pages that a snapshot chunk announces. */
MUST_USE bool snapshot_skip_pages(container_t *file, uint64_t count, problem_t *problem);

typedef void page_visitor_t(void *context, const page_chunk_t *page);

/* Offers each page that a snapshot holds, uncompressed, and returns their number. */
uint64_t snapshot_visit_pages(game_t *game, page_visitor_t *visit, void *context);
/* Where the page belongs; NULL if the game has no such page. */
uint8_t *snapshot_page_address(game_t *game, const page_chunk_t *page);

/* One process of a built game, playing one batch of matches. */
#pragma once

#include "system/process.h"
#include "timeline/format/batch.h"

typedef struct {
    const char *executable;
    size_t guest_count;
    parameter_list_t *const *parameters; /* one for each list of the batch */
} worker_game_t;

/* The batch goes through the file at `batch_path`. `log_paths` is empty, or has one a seat. */
os_process_t *worker_start(const worker_game_t *game, batch_t *batch, const char *batch_path,
                           const strings_t *log_paths, problem_t *problem);

/* Waits for the end, frees the process, and gives what batch_sync_outcome reads. */
MUST_USE bool worker_finish(os_process_t *worker, buffer_t *outcomes, problem_t *problem);

/* One match, in a process of its own. */
typedef struct {
    const char *executable;
    parameter_list_t *parameters;
    uint32_t seat_count;
    uint64_t seed;
    uint64_t frames;
    behaviour_t behaviour;
    const strings_t *log_paths;
    const char *scratch_folder;
    const uint32_t *guests; /* by seat; NULL if the game's guests sit in their own order */
    buffer_t *film;         /* receives it; NULL for none */
} lone_match_t;

/* The two halves of worker_play. Matches that run at once need different slots. */
os_process_t *worker_start_match(const lone_match_t *match, size_t slot, problem_t *problem);
MUST_USE bool worker_finish_match(const lone_match_t *match, os_process_t *worker,
                                  uint64_t *frames_played, seat_result_t *results,
                                  problem_t *problem);
MUST_USE bool worker_play(const lone_match_t *match, uint64_t *frames_played,
                          seat_result_t *results, problem_t *problem);

#include "commands/tournament/worker.h"

#include "base/os_files.h"
#include "base/text.h"

os_process_t *worker_start(const worker_game_t *game, batch_t *batch, const char *batch_path,
                           const strings_t *log_paths, problem_t *problem)
{
    buffer_t file = {0};
    archive_t archive = archive_saving_to(&file);
    batch_sync(batch, game->guest_count, &archive);
    for (size_t i = 0; i < batch->list_count; i++) {
        parameter_list_sync(game->parameters[i], &archive);
    }

    strings_t argv = {0};
    strings_add(&argv, game->executable);
    strings_add(&argv, "--matches");
    strings_add(&argv, "--");
    strings_add(&argv, batch_path);
    strings_add_all(&argv, log_paths);
    os_process_t *worker = os_write_file(batch_path, buffer_bytes(&file), 0, problem)
                               ? os_process_start(&(os_command_t){.argv = argv.items}, problem)
                               : NULL;
    strings_free(&argv);
    buffer_free(&file);
    return worker;
}

bool worker_finish(os_process_t *worker, buffer_t *outcomes, problem_t *problem)
{
    os_result_t result = os_process_finish(worker);
    bool ok = result.exit_status == STATUS_OK;
    if (ok) {
        buffer_add_bytes(outcomes, buffer_bytes(&result.output));
    } else if (result.exit_status < 0) {
        problem_set(problem, STATUS_SYSTEM,
                    "a process that was playing matches was killed, perhaps for lack of memory");
    } else {
        problem_set(problem, STATUS_SYSTEM, "a process that was playing matches failed: %.*s",
                    BYTES_ARGS(text_trimmed(buffer_bytes(&result.errors))));
    }
    os_result_free(&result);
    return ok;
}

os_process_t *worker_start_match(const lone_match_t *match, size_t slot, problem_t *problem)
{
    batch_t *batch = alloc_zeroed(1, sizeof *batch);
    batch->frames = match->frames;
    batch->behaviour = match->behaviour;
    batch->seat_count = match->seat_count;
    batch->match_count = batch->list_count = 1;
    batch->is_filmed = match->film;
    batch->seeds[0] = match->seed;
    worker_game_t game = {match->executable, 0, &match->parameters};
    for (uint32_t seat = 0; seat < batch->seat_count; seat++) {
        uint32_t guest = batch->guests[seat] = match->guests ? match->guests[seat] : seat;
        game.guest_count = guest < game.guest_count ? game.guest_count : guest + 1;
    }
    char *path = alloc_format("%s/batch-%zu", match->scratch_folder, slot);
    os_process_t *worker = worker_start(&game, batch, path, match->log_paths, problem);
    free(path);
    free(batch);
    return worker;
}

bool worker_finish_match(const lone_match_t *match, os_process_t *worker, uint64_t *frames_played,
                         seat_result_t *results, problem_t *problem)
{
    buffer_t outcome = {0};
    bool ok = worker_finish(worker, &outcome, problem);
    if (ok) {
        archive_t archive = archive_loading_from(buffer_bytes(&outcome));
        batch_sync_outcome(frames_played, results, match->seat_count, &archive);
        if (match->film) {
            archive_buffer(&archive, match->film, UINT32_MAX);
        }
        ok = archive_finish(&archive, problem);
    }
    buffer_free(&outcome);
    return ok;
}

bool worker_play(const lone_match_t *match, uint64_t *frames_played, seat_result_t *results,
                 problem_t *problem)
{
    os_process_t *worker = worker_start_match(match, 0, problem);
    return worker && worker_finish_match(match, worker, frames_played, results, problem);
}

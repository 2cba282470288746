#include "commands/tournament/worker.h"

#include "base/os_files.h"
#include "base/text.h"

os_process_t *worker_start(const worker_game_t *game, batch_t *batch, const char *batch_path,
                           const strings_t *log_paths, problem_t *problem)
{
    buffer_t file = {0};
    archive_t archive = archive_saving_to(&file);
    parameter_list_sync(game->parameters, &archive);
    batch_sync(batch, game->guest_count, &archive);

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

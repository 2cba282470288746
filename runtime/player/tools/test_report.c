#include "player/tools/test_report.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "timeline/format/test_report.h"

static void describe_changes(const playback_report_t *playback, buffer_t *text)
{
    if (playback->boot_changed) {
        buffer_add_text(text, playback->run_count ? "the start and " : "the start");
    }
    uint64_t listed = 0;
    for (size_t i = 0; i < playback->run_count; i++) {
        frame_range_t run = playback->runs[i];
        const char *lead = i ? ", " : playback->changed_count == 1 ? "frame " : "frames ";
        buffer_format(text, "%s%" PRIu64, lead, run.first);
        if (run.last > run.first) {
            buffer_format(text, "-%" PRIu64, run.last);
        }
        listed += run.last - run.first + 1;
    }
    if (listed < playback->changed_count) {
        buffer_format(text, " and %" PRIu64 " more", playback->changed_count - listed);
    }
}

bool test_report_write(const player_t *player, const checking_t *checking, const char *path,
                       problem_t *problem)
{
    const playback_report_t *playback = player->session ? session_playback(player->session) : NULL;
    test_report_t report = {0};
    buffer_t changes = {0};
    if (playback) {
        describe_changes(playback, &changes);
        report = (test_report_t){
            .position = session_position(player->session),
            .length = playback->length,
            .input_length = playback->input_length,
            .is_cut_short = playback->is_cut_short,
            .compares_output_only = playback->cart_change,
            .was_interrupted = player_should_stop(player),
            .has_trapped = game_has_failed(session_game(player->session)),
            .has_new_trap = playback->has_new_trap,
            .differs = playback->differs,
            .difference_position = playback->difference_position,
            .check_count = checking->checks.checks.count,
            .failed_checks = buffer_bytes(&checking->failures),
            .check_position = checking->position,
            .ignores_output = checking->checks.ignores_output,
            .changes = buffer_bytes(&changes),
        };
    }
    report.failure = bytes_of_text(player->failure.text);
    buffer_t file = {0};
    cbor_add_record(&file, test_report_fields, &report);
    bool ok = os_write_file(path, buffer_bytes(&file), 0, problem);
    buffer_free(&file);
    buffer_free(&changes);
    return ok;
}

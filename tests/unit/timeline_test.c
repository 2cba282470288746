#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/pcg32.h"
#include "machine/state.h"
#include "player/tools/self_check.h"
#include "system/folders.h"
#include "timeline/history.h"
#include "timeline/saver.h"
#include "timeline/session.h"
#include "timeline/toy.h"

static char *folder;
static char *replay;
static char *other;
static char *snapshot;
static problem_t problem;
static pcg32_t generator;

static int set_up(void **state)
{
    (void)state;
    folder = os_make_temporary_folder(NULL, &problem);
    replay = alloc_format("%s/a.replay", folder);
    other = alloc_format("%s/other", folder);
    snapshot = alloc_format("%s/a.snapshot", folder);
    generator = pcg32_seeded(1, 1);
    toy_faults = (toy_faults_t){0};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    os_remove_tree(folder);
    free(folder);
    free(replay);
    free(other);
    free(snapshot);
    return 0;
}

static session_t *open_session(session_config_t config)
{
    config.game.cart = &toy_cart;
    session_t *session = session_open(&config, &problem);
    assert_non_null(session);
    return session;
}

static void close_session(session_t *session)
{
    assert_int_equal(session_close(session), STATUS_OK);
}

static uint64_t state_of(session_t *session)
{
    return game_state_hash(session_game(session));
}

static void step_with(session_t *session, uint8_t command)
{
    session_step_packed(session, (bytes_t){&command, 1});
}

/* Input that is mostly held, sometimes edited, and now and then of another size. */
static void play(session_t *session, size_t frames)
{
    uint8_t input[100] = {0};
    size_t size = 9;
    while (frames--) {
        uint32_t chance = pcg32_below(&generator, 20);
        size = chance ? size : pcg32_below(&generator, sizeof input);
        if (chance < 8) {
            input[pcg32_below(&generator, 10)] = (uint8_t)pcg32_below(&generator, TOY_TRAP);
        }
        assert_true(session_step_packed(session, (bytes_t){input, size}));
    }
}

static void play_to_end(session_t *session)
{
    while (session_can_step(session)) {
        session_step_packed(session, (bytes_t){0});
    }
}

static void assert_verifies(const char *path, uint64_t length, uint64_t state)
{
    session_t *session = open_session((session_config_t){.replay_path = path});
    play_to_end(session);
    const playback_report_t *report = session_playback(session);
    assert_false(report->differs || report->is_broken || report->is_cut_short);
    assert_int_equal(report->length, length);
    assert_int_equal(session_position(session), length);
    assert_int_equal(state_of(session), state);
    close_session(session);
}

static void close_and_verify(session_t *session)
{
    uint64_t length = session_position(session);
    uint64_t state = state_of(session);
    close_session(session);
    assert_verifies(replay, length, state);
}

static buffer_t read_file(const char *path)
{
    buffer_t contents = {0};
    assert_true(os_read_file(path, 1 << 20, &contents, &problem));
    return contents;
}

static void write_other(bytes_t contents)
{
    remove(other); /* renaming over a file makes some file systems wait for the disk */
    assert_true(os_write_file(other, contents, 0, &problem));
}

static void assert_same_files(const char *left, const char *right)
{
    buffer_t files[] = {read_file(left), read_file(right)};
    assert_true(bytes_equal(buffer_bytes(&files[0]), buffer_bytes(&files[1])));
    buffer_free(&files[0]);
    buffer_free(&files[1]);
}

static void runs_of_any_length_round_trip(void **state)
{
    (void)state;
    static const size_t lengths[] = {0, 1, 59, 60, 61, 120, 121, 1000};
    parameter_t parameter = {"level", {(const uint8_t *)"a\0\xff", 3}};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        game_start_t start = {UINT64_MAX - i,
                              BEHAVIOUR_LATEST,
                              {&parameter, i % 2, 1},
                              {(const uint8_t *)"saved", i % 5},
                              0};
        session_t *session =
            open_session((session_config_t){.start = start, .record_path = replay});
        play(session, lengths[i]);
        if (i % 3) {
            step_with(session, i % 3 == 1 ? TOY_TRAP : TOY_END);
        }
        close_and_verify(session);
    }
}

/* A start, frames, notes, a save, restarts, a load and an ending. The snapshot stays too. */
static void record_a_bit_of_everything(void)
{
    parameter_t parameter = {"level", bytes_of_text("two")};
    session_t *session = open_session((session_config_t){
        .start = {5, BEHAVIOUR_LATEST, {&parameter, 1, 1}, bytes_of_text("saved"), 0},
        .record_path = replay});
    play(session, 3);
    assert_true(session_save_state(session, snapshot, &problem));
    session_note(session, bytes_of_text("look \xff here"));
    step_with(session, TOY_SAVE);
    assert_true(session_restart(session));
    play(session, 58);
    step_with(session, TOY_TRAP);
    assert_true(session_restart_at(session, 99));
    step_with(session, TOY_TRAP);
    assert_false(session_save_state(session, other, &problem));
    assert_true(session_load_state(session, snapshot, &problem));
    assert_int_equal(session_game(session)->frame, 3);
    play(session, 4);
    step_with(session, TOY_END);
    close_and_verify(session);
}

static void recording_a_replay_gives_the_same_bytes_even_after_seeking(void **state)
{
    (void)state;
    record_a_bit_of_everything();
    session_t *session = open_session(
        (session_config_t){.replay_path = replay, .record_path = other, .can_seek = true});
    for (int i = 0; i < 30; i++) {
        session_seek(session, pcg32_below(&generator, 72));
    }
    play_to_end(session);
    close_session(session);
    assert_same_files(replay, other);
}

static void playback_seeks_to_any_position(void **state)
{
    (void)state;
    enum { LENGTH = 400, LOAD = 250 };
    uint64_t states[LENGTH + 1];
    session_t *session = open_session((session_config_t){.record_path = replay});
    assert_true(session_save_state(session, snapshot, &problem));
    for (size_t i = 0; i <= LENGTH; i++) {
        assert_true(i != LOAD || session_load_state(session, snapshot, &problem));
        states[i] = state_of(session);
        play(session, i < LENGTH);
    }
    close_session(session);

    session = open_session((session_config_t){.replay_path = replay, .can_seek = true});
    for (int i = 0; i < 200; i++) {
        uint32_t position = pcg32_below(&generator, LENGTH + 1);
        session_seek(session, position);
        assert_int_equal(session_position(session), position);
        assert_int_equal(state_of(session), states[position]);
    }
    assert_false(session_playback(session)->differs);
    assert_false(session_load_state(session, snapshot, &problem));
    close_session(session);
}

static void rewinding_is_exact_and_cuts_the_recording_back(void **state)
{
    (void)state;
    uint64_t states[2000];
    session_t *session = open_session((session_config_t){.record_path = replay, .can_seek = true});
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < 150; i++) {
            states[session_position(session)] = state_of(session);
            play(session, 1);
        }
        if (round % 2) {
            step_with(session, TOY_TRAP);
        }
        uint64_t position = session_position(session) - 2 - pcg32_below(&generator, 140);
        assert_true(session_seek(session, position));
        assert_int_equal(session_game(session)->frame, position);
        assert_int_equal(state_of(session), states[position]);
    }
    assert_false(session_seek(session, UINT64_MAX));
    close_and_verify(session);
}

/* What a restart boots with must be rewound too: the toy's state depends on its saved game. */
static void rewinding_and_seeking_cross_restarts(void **state)
{
    (void)state;
    uint64_t states[2000];
    session_t *session = open_session((session_config_t){.record_path = replay, .can_seek = true});
    for (int i = 0; i < 1500; i++) {
        uint64_t position = session_position(session);
        states[position] = state_of(session);
        uint32_t chance = pcg32_below(&generator, 40);
        if (!chance) {
            assert_true(session_seek(session, position - position / 16) || position < 16);
            assert_int_equal(state_of(session), states[session_position(session)]);
        } else if (chance < 5 || !session_can_step(session)) {
            assert_true(session_restart(session));
        } else {
            uint8_t input[] = {chance == 5   ? TOY_TRAP
                               : chance == 6 ? TOY_END
                               : chance < 12 ? TOY_SAVE
                                             : 0,
                               (uint8_t)i};
            session_step_packed(session, (bytes_t){input, sizeof input});
        }
    }
    uint32_t length = (uint32_t)session_position(session);
    close_and_verify(session);

    session = open_session((session_config_t){.replay_path = replay, .can_seek = true});
    for (int i = 0; i < 100; i++) {
        uint32_t position = pcg32_below(&generator, length);
        session_seek(session, position);
        assert_int_equal(state_of(session), states[position]);
    }
    assert_false(session_playback(session)->differs || session_restart(session));
    close_session(session);
}

static void rewind_keeps_thirty_seconds_within_its_budget(void **state)
{
    (void)state;
    session_t *session = open_session((session_config_t){.can_seek = true});
    play(session, 12000);
    assert_in_range(guest_image_total_size(), 1, HISTORY_BUDGET + TOY_PAGES * GUEST_PAGE_SIZE);
    assert_true(session_seek(session, 0));
    assert_in_range(session_position(session), 1, 12000 - 30 * FRAMES_PER_SECOND);
    close_session(session);
    assert_int_equal(guest_image_total_size(), 0);
}

static void hidden_change_is_placed_between_checkpoints(void **state)
{
    (void)state;
    session_t *session = open_session((session_config_t){.record_path = replay});
    play(session, 500);
    close_session(session);
    toy_faults.corrupted_frame = 300;
    session = open_session((session_config_t){.replay_path = replay});
    play_to_end(session);
    assert_string_equal(session_playback(session)->difference.text,
                        "memory came to differ between the checkpoints at frames 240 and 360");
    close_session(session);
}

/* Whether the file is refused, or else known to be incomplete. It plays what it can. */
static bool is_noticed_in_replay(bytes_t file, bool must_match)
{
    write_other(file);
    session_t *session =
        session_open(&(session_config_t){.game.cart = &toy_cart, .replay_path = other}, &problem);
    if (!session) {
        assert_int_equal(problem.status, STATUS_BAD_INPUT);
        return true;
    }
    play_to_end(session);
    playback_report_t report = *session_playback(session);
    assert_false(must_match && (report.differs || report.is_broken));
    close_session(session);
    return report.is_cut_short;
}

static bool is_refused_as_snapshot(bytes_t file, session_t *session)
{
    write_other(file);
    uint64_t before = state_of(session);
    if (session_load_state(session, other, &problem)) {
        step_with(session, 0);
        return false;
    }
    assert_int_equal(problem.status, STATUS_BAD_INPUT);
    assert_int_equal(state_of(session), before);
    return true;
}

static void every_truncation_is_noticed(void **state)
{
    (void)state;
    record_a_bit_of_everything();
    buffer_t file = read_file(replay);
    for (size_t size = 0; size < file.size; size++) {
        assert_true(is_noticed_in_replay((bytes_t){file.data, size}, true));
    }
    buffer_free(&file);
    file = read_file(snapshot);
    session_t *session = open_session((session_config_t){0});
    for (size_t size = 0; size < file.size; size++) {
        assert_true(is_refused_as_snapshot((bytes_t){file.data, size}, session));
    }
    close_session(session);
    buffer_free(&file);
}

static void flip_every_byte(const char *path, session_t *loader)
{
    buffer_t file = read_file(path);
    buffer_t repaired = {0};
    size_t refused = 0;
    for (size_t i = 0; i < file.size; i++) {
        uint8_t bit = (uint8_t)(1 << pcg32_below(&generator, 8));
        file.data[i] ^= bit;
        bytes_t flipped = buffer_bytes(&file);
        assert_true(loader ? is_refused_as_snapshot(flipped, loader)
                           : is_noticed_in_replay(flipped, true));
        buffer_truncate(&repaired, 0);
        repair_checksums(flipped, &repaired);
        refused += loader ? is_refused_as_snapshot(buffer_bytes(&repaired), loader)
                          : is_noticed_in_replay(buffer_bytes(&repaired), false);
        file.data[i] ^= bit;
    }
    /* With its checksum repaired, a flip reaches the checks behind it, and some pass them. */
    assert_in_range(refused, file.size / 10, file.size - file.size / 10);
    buffer_free(&file);
    buffer_free(&repaired);
}

static void every_flipped_byte_is_noticed_or_with_repaired_checksums_survived(void **state)
{
    (void)state;
    record_a_bit_of_everything();
    flip_every_byte(replay, NULL);
    session_t *session = open_session((session_config_t){0});
    flip_every_byte(snapshot, session);
    close_session(session);
}

static void the_last_save_is_the_one_kept(void **state)
{
    (void)state;
    session_t *session = open_session((session_config_t){.save_path = other});
    for (uint8_t i = 0; i < 200; i++) {
        session_step_packed(session, (bytes_t){(uint8_t[]){TOY_SAVE, i}, 2});
    }
    close_session(session);
    buffer_t saved = {0};
    assert_true(saver_load(other, &toy_cart, &saved, &problem));
    assert_true(bytes_equal(buffer_bytes(&saved), (bytes_t){(uint8_t[]){TOY_SAVE, 199}, 2}));
    buffer_free(&saved);
}

static bool passes_self_check(void)
{
    session_t *session = open_session((session_config_t){0});
    game_t *game = session_game(session);
    self_check_t check = {0};
    bool ok = true;
    for (int i = 0; ok && i < 5; i++) {
        ok = self_check_copy(&check, game, &problem) &&
             session_step_packed(session, (bytes_t){0}) &&
             self_check_follow(&check, game, (bytes_t){0}, &problem);
    }
    self_check_free(&check);
    close_session(session);
    return ok;
}

static void the_self_check_finds_state_that_is_not_saved(void **state)
{
    (void)state;
    assert_true(passes_self_check());
    toy_faults.forgets_state = true;
    assert_false(passes_self_check());
    assert_non_null(strstr(problem.text, "runs frame 1 differently"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void run_all(void *failures)
{
    const struct CMUnitTest tests[] = {
        TEST(runs_of_any_length_round_trip),
        TEST(recording_a_replay_gives_the_same_bytes_even_after_seeking),
        TEST(playback_seeks_to_any_position),
        TEST(rewinding_is_exact_and_cuts_the_recording_back),
        TEST(rewinding_and_seeking_cross_restarts),
        TEST(rewind_keeps_thirty_seconds_within_its_budget),
        TEST(hidden_change_is_placed_between_checkpoints),
        TEST(every_truncation_is_noticed),
        TEST(every_flipped_byte_is_noticed_or_with_repaired_checksums_survived),
        TEST(the_last_save_is_the_one_kept),
        TEST(the_self_check_finds_state_that_is_not_saved),
    };
    *(int *)failures = cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void)
{
    int failures = 1;
    os_thread_join(guest_thread_start(run_all, &failures));
    return failures;
}

/* A tournament's schedule and statistics. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "commands/tournament/schedule.h"
#include "commands/tournament/tally.h"

enum { MOST = 9 };

static void check_balance(uint32_t entrant_count, uint32_t seat_count)
{
    schedule_t schedule;
    problem_t problem;
    range_option_t seeds = {true, UINT64_MAX - 2, UINT64_MAX};
    assert_true(schedule_init(&schedule, seeds, entrant_count, seat_count, 1, &problem));
    assert_int_equal(schedule.match_count, 3 * entrant_count);
    unsigned sittings[3][MOST][MOST] = {0};
    for (uint64_t match = schedule.match_count; match; match--) {
        uint32_t entrants[MOST];
        schedule_seat(&schedule, match, entrants);
        unsigned present = 0;
        for (size_t seat = 0; seat < seat_count; seat++) {
            assert_int_equal(
                ++sittings[schedule_seed(&schedule, match) - seeds.first][entrants[seat]][seat], 1);
            present |= 1u << entrants[seat];
        }
        assert_int_equal(__builtin_popcount(present),
                         seat_count < entrant_count ? seat_count : entrant_count);
    }
    schedule_free(&schedule);
}

static void each_entrant_has_each_seat_once_a_seed(void **state)
{
    (void)state;
    for (uint32_t entrant_count = 1; entrant_count <= MOST; entrant_count++) {
        for (uint32_t seat_count = 1; seat_count <= MOST; seat_count++) {
            check_balance(entrant_count, seat_count);
        }
    }
}

static void check_meetings(bool has_keys)
{
    schedule_t schedule;
    problem_t problem;
    assert_true(schedule_init(&schedule, (range_option_t){true, 1, 4000}, MOST, 2, 1, &problem));
    if (has_keys) {
        uint64_t *keys = alloc_zeroed(MOST, sizeof *keys);
        for (uint64_t i = 0; i < MOST; i++) {
            keys[i] = hash64(&i, sizeof i, 0);
        }
        schedule_set_keys(&schedule, keys);
    }
    unsigned meetings[MOST][MOST] = {0};
    for (uint64_t match = 1; match <= schedule.match_count; match++) {
        uint32_t entrants[2];
        schedule_seat(&schedule, match, entrants);
        meetings[entrants[0]][entrants[1]]++;
    }
    for (size_t one = 0; one < MOST; one++) {
        for (size_t other = 1; other < MOST; other++) {
            assert_in_range(meetings[one][(one + other) % MOST], 420, 580);
        }
    }
    schedule_free(&schedule);
}

static void every_pair_meets_about_as_often(void **state)
{
    (void)state;
    check_meetings(false);
    check_meetings(true);
}

static void too_many_seeds_are_refused(void **state)
{
    (void)state;
    schedule_t schedule;
    problem_t problem;
    assert_false(
        schedule_init(&schedule, (range_option_t){true, 0, UINT64_MAX}, 1, 1, 1, &problem));
    assert_false(schedule_init(&schedule, (range_option_t){true, 0, 1u << 31}, 1, 1, 2, &problem));
}

static void the_quantiles_are_those_of_the_printed_tables(void **state)
{
    (void)state;
    const struct {
        uint64_t degrees;
        double point;
    } table[] = {{1, 12.706}, {9, 2.262},   {10, 2.228},     {15, 2.131},
                 {30, 2.042}, {120, 1.980}, {1000000, 1.960}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        assert_float_equal(tally_t_quantile(table[i].degrees), table[i].point, 0.0006);
    }
}

static void the_interval_takes_each_seed_as_one_sample(void **state)
{
    (void)state;
    match_record_t *match = alloc_zeroed(1, sizeof *match);
    match->seat_count = 1;
    match->entrants[0].file = "a.wasm";
    tally_t *tally = tally_new(1);
    problem_t problem;
    assert_true(tally_introduce(tally, match, &problem));
    /* The seeds' means are 10, 20 and 30: 20 +- 4.3027 * 10 / sqrt(3). */
    const uint32_t scores[] = {5, 15, 20, 20, 29, 31};
    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        tally_add(tally, i / 2, &(placing_t){.score = scores[i]}, 1);
    }
    buffer_t text = {0};
    tally_add_table(tally, &text);
    assert_non_null(strstr(buffer_text(&text), " 20.0  -4.8 to 44.8 "));
    buffer_free(&text);
    tally_free(tally);
    free(match);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entrant_has_each_seat_once_a_seed),
        cmocka_unit_test(every_pair_meets_about_as_often),
        cmocka_unit_test(too_many_seeds_are_refused),
        cmocka_unit_test(the_quantiles_are_those_of_the_printed_tables),
        cmocka_unit_test(the_interval_takes_each_seed_as_one_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

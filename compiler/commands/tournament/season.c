#include "commands/tournament/season.h"

#include "commands/tournament/rules.h"

static void set_field(season_t *season, bool has_keys)
{
    schedule_set_keys(&season->schedule, has_keys ? entrants_keys(&season->entrants) : NULL);
    for (size_t i = 0; i < season->venues.count; i++) {
        rules_set_field(season->venues.items[i].rules, &season->entrants, has_keys);
    }
}

/* Keys spare the matches that a late entrant is not in, so they are of use only if there are some.
 */
void season_set_field(season_t *season)
{
    set_field(season, season->schedule.seat_count < season->schedule.entrant_count);
}

void season_follow(season_t *season, const match_record_t *earlier)
{
    for (size_t i = 0; i < season->venues.count; i++) {
        rules_keep_behaviour(season->venues.items[i].rules, earlier->rules);
    }
    if (earlier->entrant_count == season->entrants.count) {
        set_field(season, rules_have_keys(earlier->rules));
    }
}

const venue_t *season_venue(const season_t *season, uint64_t match)
{
    return &season->venues.items[schedule_map(&season->schedule, match)];
}

json_t *season_disqualified(const season_t *season, uint64_t match)
{
    return match == 1 && json_array_size(season->disqualified) ? season->disqualified : NULL;
}

void season_describe(season_t *season, uint64_t match, match_record_t *record)
{
    schedule_t *schedule = &season->schedule;
    record->number = match;
    record->seed = schedule_seed(schedule, match);
    record->round = schedule_round(schedule, match);
    record->rules = season_venue(season, match)->rules;
    record->options = season_venue(season, match)->arguments;
    record->disqualified = season_disqualified(season, match);
    record->entrant_count = schedule->entrant_count;
    record->seat_count = schedule->seat_count;
    schedule_seat(schedule, match, record->entrant_numbers);
    for (size_t seat = 0; seat < record->seat_count; seat++) {
        record->entrants[seat] = season->entrants.items[record->entrant_numbers[seat]];
    }
}

void season_free(season_t *season)
{
    free(season->entrants.items);
    json_decref(season->disqualified);
    venues_free(&season->venues);
    schedule_free(&season->schedule);
}

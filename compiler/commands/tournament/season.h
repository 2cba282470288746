/* All that decides which matches a tournament has, and what the results say of each. */
#pragma once

#include "commands/tournament/results.h"
#include "commands/tournament/schedule.h"
#include "commands/tournament/venues.h"

typedef struct {
    entrants_t entrants;
    json_t *disqualified; /* an array */
    venues_t venues;
    schedule_t schedule;
} season_t;

/* Once there is a schedule and each venue has rules. */
void season_set_field(season_t *season);
/* Takes on what an earlier release would have done differently, from a match that it recorded. */
void season_follow(season_t *season, const match_record_t *earlier);

const venue_t *season_venue(const season_t *season, uint64_t match);
/* NULL, unless it is the first match and somebody is disqualified. */
json_t *season_disqualified(const season_t *season, uint64_t match);
/* Fills in all of a match but how it went. */
void season_describe(season_t *season, uint64_t match, match_record_t *record);

void season_free(season_t *season);

#include "commands/tournament/revision.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_output.h"
#include "base/path.h"
#include "commands/tournament/copies.h"
#include "commands/tournament/rules.h"

typedef struct {
    season_t *season;
    shard_t shard;
    os_output_t *draft;
    uint8_t *taken; /* a bit for each match */
    uint32_t earlier_entrant_count;
    uint64_t read_count;
    uint64_t kept_count;
    match_record_t record;
} revision_t;

bool revision_is_possible(const season_t *season, const match_record_t *match, problem_t *problem)
{
    /* By default, the number of seats follows that of entrants. */
    bool may_reseat = match->entrant_count != season->entrants.count;
    return rules_match(match->rules, season->venues.items[0].rules,
                       may_reseat ? "map seats " RULES_OF_FIELD : "map " RULES_OF_FIELD,
                       "in this command", problem);
}

static int compare_name(const void *name, const void *entrant)
{
    return strcmp(name, path_name(((const entrant_t *)entrant)->file));
}

static bool is_entered(const season_t *season, const char *name)
{
    bool is_found = bsearch(name, season->entrants.items, season->entrants.count, sizeof(entrant_t),
                            compare_name);
    for (size_t i = 0; !is_found && i < json_array_size(season->disqualified); i++) {
        const json_t *file = json_object_get(json_array_get(season->disqualified, i), "file");
        is_found = !strcmp(name, path_name(json_string_value(file)));
    }
    return is_found;
}

/* The number of round 1 for the match's seed and map. What is left out may well be a slip. */
static bool find_place(const season_t *season, const match_record_t *match, uint64_t *first,
                       problem_t *problem)
{
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        if (!is_entered(season, path_name(match->entrants[seat].file))) {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "its entrants differ from those in this command, which leaves out %s",
                        match->entrants[seat].file);
        }
    }
    uint32_t map = 0;
    while (strcmp(rules_map(season->venues.items[map].rules), rules_map(match->rules)) != 0) {
        if (++map == season->venues.count) {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "its \"map\" has changed, or is not among those in this command");
        }
    }
    *first = schedule_first_match(&season->schedule, match->seed, map);
    return *first ||
           FAIL(problem, STATUS_BAD_INPUT, "--seeds leaves out its seed, %" PRIu64, match->seed);
}

static bool seats_the_same(season_t *season, uint64_t number, const match_record_t *match)
{
    uint32_t seated[SEAT_LIMIT];
    schedule_seat(&season->schedule, number, seated);
    bool is_same = match->seat_count == season->schedule.seat_count;
    for (size_t seat = 0; is_same && seat < match->seat_count; seat++) {
        is_same = !strcmp(season->entrants.items[seated[seat]].hash.text,
                          match->entrants[seat].hash.text);
    }
    return is_same;
}

static bool keep(revision_t *self, uint64_t number, const match_record_t *match, problem_t *problem)
{
    self->taken[number / 8] |= (uint8_t)(1 << number % 8);
    self->kept_count++;
    season_describe(self->season, number, &self->record);
    self->record.frames_played = match->frames_played;
    memcpy(self->record.results, match->results, match->seat_count * sizeof *match->results);
    buffer_t line = {0};
    results_add_line(&line, &self->record);
    bool ok = os_output_write(self->draft, 0, buffer_bytes(&line), problem);
    buffer_free(&line);
    return ok;
}

static bool keep_if_it_stands(void *context, const match_record_t *match, problem_t *problem)
{
    revision_t *self = context;
    uint64_t first = 0;
    if (!revision_is_possible(self->season, match, problem) ||
        !find_place(self->season, match, &first, problem)) {
        return false;
    }
    self->read_count++;
    self->earlier_entrant_count = match->entrant_count;
    for (uint64_t number = first; number < first + self->season->entrants.count; number++) {
        if (!(self->taken[number / 8] >> number % 8 & 1) && shard_holds(self->shard, number - 1) &&
            seats_the_same(self->season, number, match)) {
            return keep(self, number, match, problem);
        }
    }
    return true;
}

/* Names alone do not show that one is missing, if another file has its name. */
static bool has_enough_files(const revision_t *self, const char *path, problem_t *problem)
{
    size_t count = self->season->entrants.count + json_array_size(self->season->disqualified);
    return count >= self->earlier_entrant_count ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s: its entrants differ from those in this command, which has %zu files for "
                "%" PRIu32 " entrants",
                path, count, self->earlier_entrant_count);
}

static bool write_draft(revision_t *self, const char *path, const char *draft, problem_t *problem)
{
    os_remove_file(draft);
    self->draft = os_output_open_to_append(draft, problem);
    if (!self->draft) {
        return false;
    }
    results_end_t end;
    bool ok = results_read(path, keep_if_it_stands, self, &end, problem) &&
              has_enough_files(self, path, problem) && os_output_sync(self->draft, problem);
    problem_t later_problem;
    return os_output_close(self->draft, ok ? problem : &later_problem) && ok;
}

bool revision_make(season_t *season, shard_t shard, const char *path, problem_t *problem)
{
    revision_t *self = alloc_zeroed(1, sizeof *self);
    self->season = season;
    self->shard = shard;
    self->taken = alloc_zeroed(season->schedule.match_count / 8 + 1, 1);
    char *earlier = copies_name_earlier_results(path);
    char *folder = path_folder(earlier);
    char *draft = alloc_format("%s.draft", earlier);
    /* The file itself, rather than a link to it. */
    char *real_path = os_real_path(path);
    const char *file = real_path ? real_path : path;
    bool ok = os_make_folders(folder, problem) && write_draft(self, path, draft, problem) &&
              ((os_move(file, earlier) && os_move(draft, file)) ||
               os_file_failure(problem, "replace", path));
    if (ok) {
        log_notice("the entrants, the maps or the list of the disqualified have changed: %" PRIu64
                   " of the %" PRIu64
                   " matches in %s still stand, and the file as it was is now %s",
                   self->kept_count, self->read_count, path, earlier);
    }
    os_remove_file(draft);
    free(real_path);
    free(draft);
    free(folder);
    free(earlier);
    free(self->taken);
    free(self);
    return ok;
}

#include "commands/tournament/ledger.h"

#include "base/os_files.h"
#include "commands/tournament/revision.h"
#include "commands/tournament/rules.h"

enum { WRITE_SIZE = 1 << 16 };

static bool count_match(ledger_t *ledger, const match_record_t *match, problem_t *problem)
{
    if (match->number <= ledger->last_number) {
        tally_free(ledger->tally);
        ledger->tally = NULL;
    }
    ledger->last_number = match->number;
    if (!ledger->tally) {
        return true;
    }
    if (!tally_introduce(ledger->tally, match, problem)) {
        return false;
    }
    placing_t placings[SEAT_LIMIT];
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        placings[seat] = tally_placing(ledger->tally, match, seat);
    }
    tally_add(ledger->tally, match->seed, placings, match->seat_count);
    return true;
}

static bool note_earlier_match(void *context, const match_record_t *match, problem_t *problem)
{
    ledger_t *ledger = context;
    season_t *season = ledger->season;
    const schedule_t *schedule = &season->schedule;
    if (!ledger->last_number) {
        season_follow(season, match);
    }
    if (!revision_is_possible(season, match, problem)) {
        return false;
    }
    /* The first release listed none, which is no reason to rewrite its file. */
    json_t *disqualified = match->disqualified || !rules_are_of_first_release(match->rules)
                               ? season_disqualified(season, match->number)
                               : NULL;
    bool is_in_place = match->seed == schedule_seed(schedule, match->number) &&
                       match->round == schedule_round(schedule, match->number);
    ledger->needs_revision =
        !json_equal(match->rules, season_venue(season, match->number)->rules) ||
        (disqualified != match->disqualified && !json_equal(disqualified, match->disqualified)) ||
        (!is_in_place && schedule->map_count > 1);
    if (ledger->needs_revision) {
        return FAIL(problem, STATUS_BAD_INPUT, "its entrants or its maps differ");
    }
    if (!is_in_place) {
        return FAIL(problem, STATUS_BAD_INPUT, "its --seeds began with another seed");
    }
    if (match->number <= schedule->match_count) {
        if (!ledger->found) {
            ledger->found = alloc_zeroed(schedule->match_count / 8 + 1, 1);
        }
        ledger->found[match->number / 8] |= (uint8_t)(1 << match->number % 8);
    }
    return count_match(ledger, match, problem);
}

/* The first file stays locked until the second is. */
static bool revise(ledger_t *ledger, results_end_t *end, problem_t *problem)
{
    os_output_t *file = revision_make(ledger->season, ledger->shard, ledger->path, problem)
                            ? os_output_open_to_append(ledger->path, problem)
                            : NULL;
    if (!file) {
        return false;
    }
    bool ok = ledger_close(ledger, problem);
    *ledger = (ledger_t){ledger->path, ledger->season, ledger->shard, .file = file,
                         .tally = tally_new(ledger->season->schedule.entrant_count)};
    return ok && results_read(ledger->path, note_earlier_match, ledger, end, problem);
}

static bool resume(ledger_t *ledger, problem_t *problem)
{
    results_end_t end;
    if (!results_read(ledger->path, note_earlier_match, ledger, &end, problem) &&
        !(ledger->needs_revision && revise(ledger, &end, problem))) {
        problem_t cause = *problem;
        return FAIL(problem, cause.status, "cannot resume from %s; name a new file with -o",
                    cause.text);
    }
    if (end.lacks_newline) {
        buffer_add_byte(&ledger->unwritten, '\n');
    }
    return !end.is_torn || os_output_truncate(ledger->file, end.torn_offset, problem);
}

bool ledger_open(ledger_t *ledger, problem_t *problem)
{
    ledger->tally = tally_new(ledger->season->schedule.entrant_count);
    ledger->file = os_output_open_to_append(ledger->path, problem);
    return ledger->file && (!ledger_is_a_file(ledger) || resume(ledger, problem)) &&
           rules_behaviour(ledger->season->venues.items[0].rules, ledger->path, &ledger->behaviour,
                           problem);
}

bool ledger_is_a_file(const ledger_t *ledger)
{
    os_file_info_t info;
    return os_file_info(ledger->path, &info) && info.is_regular;
}

bool ledger_held(const ledger_t *ledger, uint64_t match)
{
    return ledger->found && ledger->found[match / 8] >> match % 8 & 1;
}

bool ledger_add(ledger_t *ledger, const match_record_t *match, problem_t *problem)
{
    results_add_line(&ledger->unwritten, match);
    return count_match(ledger, match, problem) &&
           (ledger->unwritten.size < WRITE_SIZE || ledger_flush(ledger, problem));
}

bool ledger_flush(ledger_t *ledger, problem_t *problem)
{
    bool ok = os_output_write(ledger->file, 0, buffer_bytes(&ledger->unwritten), problem);
    buffer_truncate(&ledger->unwritten, 0);
    return ok;
}

bool ledger_sync(ledger_t *ledger, problem_t *problem)
{
    return ledger_flush(ledger, problem) && os_output_sync(ledger->file, problem);
}

bool ledger_close(ledger_t *ledger, problem_t *problem)
{
    buffer_free(&ledger->unwritten);
    free(ledger->found);
    tally_free(ledger->tally);
    return !ledger->file || os_output_close(ledger->file, problem);
}

#include <inttypes.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "commands/command.h"
#include "commands/tournament/copies.h"
#include "commands/tournament/dispatch.h"
#include "commands/tournament/merge.h"
#include "commands/tournament/rules.h"
#include "hosts/host_files.h"
#include "system/outputs.h"
#include "system/process.h"

extern const command_t command_tournament;

enum { DEFAULT_COMPILE_SECONDS = 60 };
#define DEFAULT_COMPILE_MEMORY ((uint64_t)2 << 30)

typedef struct {
    range_option_t seeds;
    strings_t maps;
    number_option_t seats;
    number_option_t frames;
    number_option_t jobs;
    shard_t shard;
    const char *output;
    number_option_t compile_seconds;
    number_option_t compile_memory;
    build_options_t build;
    game_options_t game_options;

    char *results_path;
    cache_t *cache;
    season_t season;
    built_game_t game;
} tournament_t;

#define FIELD(name) offsetof(tournament_t, name)

static const option_t table[] = {
    {"--seeds", "A-B", "the seeds; every entrant plays each once in each seat", OPTION_RANGE,
     FIELD(seeds), 0, 0},
    {"--map", "FILE", "play every seed on this Tiled JSON map; may be repeated", OPTION_LIST,
     FIELD(maps), 0, 0},
    {"--seats", "N", "the bots in a match; by default, as many as there are and the map takes",
     OPTION_NUMBER, FIELD(seats), 1, SEAT_LIMIT},
    {"--frames", "N", "the turns in a match; 5000 by default", OPTION_NUMBER, FIELD(frames), 1,
     (uint64_t)1 << 40},
    {"--jobs", "N", "the matches to play at once; by default, one for each core", OPTION_NUMBER,
     FIELD(jobs), 1, 1024},
    {"--shard", "I/N", "play only part I of N, for `cartc standings` to merge", OPTION_SHARD,
     FIELD(shard), 0, 0},
    {"-o", "RESULTS.jsonl", "the file to add to; results.jsonl, or results-I-of-N.jsonl",
     OPTION_TEXT, FIELD(output), 0, 0},
    {"--compile-seconds", "N", "disqualify an entrant that takes longer to compile; 60 by default",
     OPTION_NUMBER, FIELD(compile_seconds), 1, 86400},
    {"--compile-memory", "SIZE", "or that takes more memory to compile; 2G by default", OPTION_SIZE,
     FIELD(compile_memory), 256 << 20, (uint64_t)1 << 40},
    {0},
};

static uint64_t value_or(number_option_t option, uint64_t otherwise)
{
    return option.given ? option.value : otherwise;
}

static char *results_path(const tournament_t *self)
{
    if (!self->output && self->shard.count) {
        return alloc_format("results-%" PRIu64 "-of-%" PRIu64 ".jsonl", self->shard.index,
                            self->shard.count);
    }
    return alloc_string(self->output ? self->output : "results.jsonl");
}

static bool check_seats(tournament_t *self, problem_t *problem)
{
    const venues_t *venues = &self->season.venues;
    uint64_t seats = value_or(self->seats, venues->least_seats);
    return (seats >= venues->least_seats && seats <= venues->most_seats) ||
           FAIL(problem, STATUS_BAD_INPUT,
                "the %s from %" PRIu32 " to %" PRIu32 " bots, so --seats cannot be %" PRIu64,
                venues->count == 1 ? "map seats" : "maps seat", venues->least_seats,
                venues->most_seats, seats);
}

/* All that can be refused before anything is compiled. */
static bool check_options(tournament_t *self, problem_t *problem)
{
    if (!self->seeds.given) {
        return FAIL(problem, STATUS_BAD_INPUT, "say which seeds to play, as in --seeds 1-100");
    }
    if (self->build.console && !seated_console(self->build.console, problem)) {
        return false;
    }
    self->build.console = self->game_options.console->name;
    self->results_path = results_path(self);
    return os_check_destination(self->results_path, problem) &&
           build_options_allow_output(&self->build, self->results_path, problem) &&
           output_spares_all(self->results_path, &self->maps, problem) &&
           venues_read(&self->season.venues, &self->maps, &self->game_options, problem) &&
           check_seats(self, problem);
}

/* A fault of theirs would otherwise disqualify each entrant in turn. */
static bool check_host_files(const tournament_t *self, problem_t *problem)
{
    strings_t sources = {0};
    bool ok = host_files_list(&self->build.hosts, self->cache, &sources, problem) &&
              output_spares_all(self->results_path, &sources, problem);
    strings_free(&sources);
    return ok;
}

static bool make_schedule(tournament_t *self, problem_t *problem)
{
    season_t *season = &self->season;
    uint32_t count = (uint32_t)season->entrants.count;
    uint32_t least = season->venues.least_seats;
    uint32_t most = season->venues.most_seats;
    uint32_t usual_seats = count < least ? least : count > most ? most : count;
    return schedule_init(&season->schedule, self->seeds, count,
                         (uint32_t)value_or(self->seats, usual_seats), season->venues.count,
                         problem);
}

/* One game holds every entrant, and each match seats some of them. */
static bool build_game(tournament_t *self, problem_t *problem)
{
    build_options_t options = self->build;
    options.inputs = (strings_t){0};
    for (size_t i = 0; i < self->season.entrants.count; i++) {
        strings_add(&options.inputs, self->season.entrants.items[i].file);
    }
    build_kind_t kind = {.has_tools = true};
    bool ok = pipeline_build(&options, kind, self->cache, &self->game, problem);
    strings_free(&options.inputs);
    return ok;
}

static bool prepare(tournament_t *self, problem_t *problem)
{
    compile_limits_t limits = {(int64_t)value_or(self->compile_seconds, DEFAULT_COMPILE_SECONDS) *
                                   NS_PER_SECOND,
                               value_or(self->compile_memory, DEFAULT_COMPILE_MEMORY)};
    self->cache = cache_open(problem);
    return self->cache && check_host_files(self, problem) &&
           entrants_qualify(&self->season.entrants, self->season.disqualified, &self->build, limits,
                            self->cache, problem) &&
           make_schedule(self, problem) && build_game(self, problem);
}

static bool print_standings(const tournament_t *self, const ledger_t *ledger, problem_t *problem)
{
    if (self->shard.count > 1 || os_is_same_file(self->results_path, "/dev/stdout")) {
        log_notice("`cartc standings` ranks the entrants");
        return true;
    }
    strings_t paths = {0};
    strings_add(&paths, self->results_path);
    tally_t *merged = ledger->tally ? NULL : merge_results(&paths, NULL, problem);
    strings_free(&paths);
    if (!ledger->tally && !merged) {
        return false;
    }
    buffer_t text = {0};
    tally_add_table(merged ? merged : ledger->tally, &text);
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    tally_free(merged);
    return true;
}

static bool keep_copies(const tournament_t *self, const ledger_t *ledger, problem_t *problem)
{
    /* Nothing is beside /dev/stdout, even when that leads to a file. */
    return !ledger_is_a_file(ledger) ||
           !strncmp(self->results_path, "/dev/std", strlen("/dev/std")) ||
           !strncmp(self->results_path, "/dev/fd/", strlen("/dev/fd/")) ||
           copies_keep(self->results_path, &self->season.entrants, &self->season.venues, problem);
}

static bool play(tournament_t *self, problem_t *problem)
{
    season_t *season = &self->season;
    uint64_t frames = value_or(self->frames, self->game.console->default_frames);
    for (size_t i = 0; i < season->venues.count; i++) {
        venue_t *venue = &season->venues.items[i];
        venue->rules = rules_new(&self->game, &venue->options, season->schedule.seat_count, frames);
    }
    season_set_field(season);
    ledger_t ledger = {.path = self->results_path, .season = season, .shard = self->shard};
    dispatch_t plan = {
        .executable = self->game.executable,
        .season = season,
        .frames = frames,
        .job_count = value_or(self->jobs, os_processor_count()),
        .scratch_folder = cache_scratch(self->cache),
        .ledger = &ledger,
    };
    bool ok = ledger_open(&ledger, problem) && keep_copies(self, &ledger, problem) &&
              dispatch_run(&plan, problem) && print_standings(self, &ledger, problem);
    problem_t later_problem;
    return ledger_close(&ledger, ok ? problem : &later_problem) && ok;
}

static void tournament_free(tournament_t *self)
{
    built_game_free(&self->game);
    season_free(&self->season);
    cache_close(self->cache);
    free(self->results_path);
    strings_free(&self->maps);
    build_options_free(&self->build);
}

static status_t run(int argc, char **argv)
{
    problem_t problem;
    tournament_t self = {.game_options.console = seated_console(NULL, &problem),
                         .season.disqualified = json_array()};
    const option_group_t groups[] = {
        {table, &self}, game_options_group(&self.game_options), build_option_group(&self.build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    bool parsed = command_parse(&command_tournament, &line, 1, argc, argv, &status);
    self.build.inputs = line.operands;
    os_catch_stop_requests();
    if (parsed &&
        !(check_options(&self, &problem) && prepare(&self, &problem) && play(&self, &problem))) {
        status = problem_report(&problem);
    }
    tournament_free(&self);
    return status;
}

const command_t command_tournament = {
    "tournament", "BOT... --seeds A-B [OPTIONS]",
    "Play bots against each other on every seed, and record each match.", .run = run};

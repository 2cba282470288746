#include <inttypes.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_threads.h"
#include "base/text.h"
#include "command.h"
#include "tournament/results.h"
#include "tournament/rules.h"
#include "tournament/worker.h"

extern const command_t command_rematch;

typedef struct {
    const char *folder;
    build_options_t build; /* its inputs become the bots, seat by seat */
    const char *results_path;
    uint64_t number;

    match_record_t recorded; /* owns its rules and options; its files are in `recorded_files` */
    strings_t recorded_files;
    uint64_t frames;
    game_options_t game_options;
    strings_t found_arguments;
    cache_t *cache;
    built_game_t game;

    batch_t batch;
    match_record_t replayed;
    char *replay_path;
    strings_t log_paths;
} rematch_t;

static const option_t table[] = {
    {"-o", "FOLDER", "where the replay and the logs go; by default, here", OPTION_TEXT,
     offsetof(rematch_t, folder), 0, 0},
    {0},
};

static bool keep_if_wanted(void *context, const match_record_t *match, problem_t *problem)
{
    rematch_t *self = context;
    if (match->number != self->number) {
        return true;
    }
    if (self->recorded.rules) {
        return (match->seed == self->recorded.seed &&
                json_equal(match->rules, self->recorded.rules)) ||
               FAIL(problem, STATUS_BAD_INPUT,
                    "this is a second match %" PRIu64 ", of another tournament; copy the line that "
                    "you mean to a file of its own",
                    self->number);
    }
    self->recorded = *match;
    json_incref(match->rules);
    json_incref(match->options);
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        strings_add(&self->recorded_files, match->entrants[seat].file);
    }
    return true;
}

static bool take_rule(const rematch_t *self, const char *key, uint64_t most, uint64_t *value,
                      problem_t *problem)
{
    int64_t number = 0;
    bool is_number = json_to_i64(json_object_get(self->recorded.rules, key), &number);
    *value = (uint64_t)number;
    return (is_number && number > 0 && *value <= most) ||
           FAIL(problem, STATUS_BAD_INPUT, "%s: match %" PRIu64 " has no usable rule \"%s\"",
                self->results_path, self->number, key);
}

static bool find_match(rematch_t *self, problem_t *problem)
{
    results_end_t end;
    if (!results_read(self->results_path, keep_if_wanted, self, &end, problem)) {
        return false;
    }
    if (!self->recorded.rules) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%s: it has no match %" PRIu64 "; each line gives its number, from 1, as "
                    "\"match\"",
                    self->results_path, self->number);
    }
    const char *console = json_string_value(json_object_get(self->recorded.rules, "console"));
    self->build.console = console ? console : "";
    self->game_options.console = seated_console(self->build.console, problem);
    self->build.fuel.given = self->build.memory_limit.given = true;
    return self->game_options.console &&
           take_rule(self, "frames", INT64_MAX, &self->frames, problem) &&
           take_rule(self, "fuel", BUILD_FUEL_LIMIT, &self->build.fuel.value, problem) &&
           take_rule(self, "max_memory", BUILD_MEMORY_LIMIT, &self->build.memory_limit.value,
                     problem);
}

/* Where a file that the results name may be now: where it was, or with the results. */
static strings_t places_for(const rematch_t *self, const char *file)
{
    char *folder = path_folder(self->results_path);
    strings_t places = {0};
    strings_add(&places, file);
    strings_add_format(&places, "%s/%s", folder, file);
    strings_add_format(&places, "%s/%s", folder, path_name(file));
    free(folder);
    return places;
}

static bool find_bot(rematch_t *self, size_t seat, problem_t *problem)
{
    const char *file = self->recorded_files.items[seat];
    const char *wanted = self->recorded.entrants[seat].hash.text;
    strings_t places = places_for(self, file);
    bool exists = false;
    for (size_t i = 0; i < places.count && self->build.inputs.count == seat; i++) {
        digest_hex_t hash;
        if (entrant_hash_file(places.items[i], &hash, problem)) {
            exists = true;
            if (!strcmp(hash.text, wanted)) {
                strings_add(&self->build.inputs, places.items[i]);
            }
        }
    }
    strings_free(&places);
    return self->build.inputs.count > seat ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s: %s; put the one that played, whose hash is %s, beside %s", file,
                exists ? "it has changed since the match" : "there is no such file", wanted,
                self->results_path);
}

/* An argument that names no file anywhere is taken as it is. */
static const char *find_argument(rematch_t *self, const char *argument)
{
    strings_t places = places_for(self, argument);
    size_t found = 0;
    while (found < places.count && !os_file_info(places.items[found], NULL)) {
        found++;
    }
    strings_add(&self->found_arguments, places.items[found < places.count ? found : 0]);
    strings_free(&places);
    return self->found_arguments.items[self->found_arguments.count - 1];
}

static bool find_files(rematch_t *self, problem_t *problem)
{
    for (size_t seat = 0; seat < self->recorded.seat_count; seat++) {
        if (!find_bot(self, seat, problem)) {
            return false;
        }
    }
    const option_t *options = game_options_group(&self->game_options).options;
    for (size_t i = 0; options[i].name; i++) {
        const char *argument =
            json_string_value(json_object_get(self->recorded.options, options[i].name));
        self->game_options.arguments[i] = argument ? find_argument(self, argument) : NULL;
    }
    return game_options_read(&self->game_options, problem);
}

static bool build_game(rematch_t *self, problem_t *problem)
{
    self->cache = cache_open(problem);
    if (!self->cache || !pipeline_build(&self->build, (build_kind_t){.has_tools = true},
                                        self->cache, &self->game, problem)) {
        return false;
    }
    json_t *rules =
        rules_new(&self->game, &self->game_options, self->recorded.seat_count, self->frames);
    bool ok = rules_allow_rematch(rules, self->recorded.rules, problem);
    json_decref(rules);
    return ok;
}

static bool name_outputs(rematch_t *self, problem_t *problem)
{
    char *stem = alloc_format("%s%smatch-%" PRIu64, self->folder ? self->folder : "",
                              self->folder ? "/" : "", self->number);
    self->replay_path = alloc_format("%s.replay", stem);
    for (size_t seat = 0; seat < self->recorded.seat_count; seat++) {
        bytes_t name = path_stem(self->build.inputs.items[seat]);
        strings_add_format(&self->log_paths, "%s-seat-%zu-%.*s.log", stem, seat + 1,
                           BYTES_ARGS(name));
    }
    free(stem);
    return !self->folder || os_make_folders(self->folder, problem);
}

static bool play_with_logs(rematch_t *self, problem_t *problem)
{
    batch_t *batch = &self->batch;
    batch->frames = self->frames;
    batch->seat_count = self->recorded.seat_count;
    batch->match_count = 1;
    batch->seeds[0] = self->recorded.seed;
    for (uint32_t seat = 0; seat < batch->seat_count; seat++) {
        batch->guests[seat] = seat;
    }
    worker_game_t game = {self->game.executable, batch->seat_count, &self->game_options.parameters};
    char *path = alloc_format("%s/batch", cache_scratch(self->cache));
    os_process_t *worker = worker_start(&game, batch, path, &self->log_paths, problem);
    buffer_t outcome = {0};
    bool ok = worker && worker_finish(worker, &outcome, problem);
    if (ok) {
        self->replayed = self->recorded;
        archive_t archive = archive_loading_from(buffer_bytes(&outcome));
        batch_sync_outcome(&self->replayed.frames_played, self->replayed.results, batch->seat_count,
                           &archive);
        ok = archive_finish(&archive, problem);
    }
    buffer_free(&outcome);
    free(path);
    return ok;
}

/* Through the game's ordinary options, so that it is a replay like any other. */
static bool record_replay(const rematch_t *self, problem_t *problem)
{
    strings_t argv = {0};
    strings_add(&argv, self->game.executable);
    strings_add(&argv, "--headless");
    strings_add(&argv, "--log-level=error");
    strings_add_format(&argv, "--seed=%" PRIu64, self->recorded.seed);
    strings_add_format(&argv, "--frames=%" PRIu64, self->frames);
    strings_add_format(&argv, "--record=%s", self->replay_path);
    for (size_t i = 0; i < CONSOLE_OPTION_LIMIT; i++) {
        if (self->game_options.arguments[i]) {
            strings_add_format(&argv, "%s=%s", self->game_options.table[i].name,
                               self->game_options.arguments[i]);
        }
    }
    os_process_t *game = os_process_start(&(os_command_t){.argv = argv.items}, problem);
    buffer_t summary = {0};
    bool ok = game && worker_finish(game, &summary, problem);
    buffer_free(&summary);
    strings_free(&argv);
    return ok;
}

static void print_results(const char *title, const match_record_t *match)
{
    buffer_t text = {0};
    seats_add_table(&text, match->results, match->seat_count);
    printf("%s, seed %" PRIu64 ", %" PRIu64 " turns:\n%s", title, match->seed, match->frames_played,
           buffer_text(&text));
    buffer_free(&text);
}

static bool report(const rematch_t *self, problem_t *problem)
{
    print_results("Played again", &self->replayed);
    bool is_same = results_outcome_hash(&self->replayed) == results_outcome_hash(&self->recorded);
    if (is_same) {
        puts("That is the recorded result.");
    } else {
        print_results("Recorded", &self->recorded);
    }
    fflush(stdout);
    log_notice("wrote %s, a replay of the bots in the order of their seats", self->replay_path);
    for (size_t i = 0; i < self->log_paths.count; i++) {
        log_notice("wrote %s", self->log_paths.items[i]);
    }
    return is_same || FAIL(problem, STATUS_DIFFERS,
                           "%s: the recorded result of match %" PRIu64 " differs from this one",
                           self->results_path, self->number);
}

static bool rematch(rematch_t *self, const strings_t *operands, problem_t *problem)
{
    self->results_path = operands->items[0];
    if (operands->count != 2 || !text_to_u64(bytes_of_text(operands->items[1]), &self->number)) {
        return FAIL(problem, STATUS_BAD_INPUT, "give one results file and one match's number");
    }
    if (self->build.fuel.given || self->build.memory_limit.given) {
        return FAIL(problem, STATUS_BAD_INPUT, "--fuel and --max-memory come from the results");
    }
    return find_match(self, problem) && find_files(self, problem) && build_game(self, problem) &&
           name_outputs(self, problem) && play_with_logs(self, problem) &&
           record_replay(self, problem) && report(self, problem);
}

static void rematch_free(rematch_t *self)
{
    strings_free(&self->log_paths);
    free(self->replay_path);
    built_game_free(&self->game);
    if (self->cache) {
        cache_close(self->cache);
    }
    strings_free(&self->found_arguments);
    game_options_free(&self->game_options);
    strings_free(&self->recorded_files);
    json_decref(self->recorded.rules);
    json_decref(self->recorded.options);
    build_options_free(&self->build);
    free(self);
}

static status_t run(int argc, char **argv)
{
    rematch_t *self = alloc_zeroed(1, sizeof *self);
    const option_group_t groups[] = {{table, self}, build_option_group(&self->build)};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    problem_t problem;
    os_catch_stop_requests();
    if (command_parse(&command_rematch, &line, 2, argc, argv, &status) &&
        !rematch(self, &line.operands, &problem)) {
        status = problem_report(&problem);
    }
    strings_free(&line.operands);
    rematch_free(self);
    return status;
}

const command_t command_rematch = {
    "rematch", "RESULTS.jsonl N [OPTIONS]",
    "Play a tournament's match N again, and write its replay and each bot's log.", run};

#include "commands/tournament/rematch.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/log.h"
#include "base/os_files.h"
#include "base/os_program.h"
#include "base/text.h"
#include "hosts/host_files.h"
#include "system/outputs.h"

typedef struct {
    recorded_match_t *match;
    const rematch_options_t *options;
    cache_t *cache;
    built_game_t game;
    char *replay_path;
    strings_t log_paths;
    match_record_t replayed;
} rematch_t;

static void name_outputs(rematch_t *self, const char *folder)
{
    const strings_t *bots = &self->match->bots;
    char *stem = alloc_format("%s%smatch-%" PRIu64, folder ? folder : "", folder ? "/" : "",
                              self->match->number);
    self->replay_path = alloc_format("%s.replay", stem);
    for (size_t seat = 0; seat < bots->count; seat++) {
        strings_add_format(&self->log_paths, "%s-seat-%zu-%.*s.log", stem, seat + 1,
                           BYTES_ARGS(path_stem(bots->items[seat])));
    }
    free(stem);
}

/* The replay of an earlier rematch may well be a --profile, so those are not spared. */
static bool spares_inputs(const rematch_t *self, const build_options_t *options, problem_t *problem)
{
    strings_t inputs = {0};
    strings_add(&inputs, self->match->results_path);
    strings_add_all(&inputs, &self->match->bots);
    strings_add_all(&inputs, &self->match->texts);
    for (size_t seat = 0; seat < self->match->record.seat_count; seat++) {
        strings_add(&inputs, self->match->record.entrants[seat].file);
    }
    bool ok = host_files_list(&options->hosts, self->cache, &inputs, problem) &&
              output_spares_all(self->replay_path, &inputs, problem);
    for (size_t i = 0; ok && i < self->log_paths.count; i++) {
        ok = output_spares_all(self->log_paths.items[i], &inputs, problem);
    }
    strings_free(&inputs);
    return ok;
}

static bool build_game(rematch_t *self, build_options_t options, problem_t *problem)
{
    options.inputs = self->match->bots;
    build_kind_t kind = {.has_window = self->options->watches};
    return recorded_match_build(self->match, options, kind, self->cache, &self->game, problem);
}

static bool play_with_logs(rematch_t *self, problem_t *problem)
{
    lone_match_t lone =
        recorded_match_plan(self->match, &self->game, &self->log_paths, self->cache);
    self->replayed = self->match->record;
    return worker_play(&lone, &self->replayed.frames_played, self->replayed.results, problem);
}

/* Through the game's ordinary options, so that it is a replay like any other. */
static bool record_replay(const rematch_t *self, problem_t *problem)
{
    strings_t argv = {0};
    strings_add(&argv, self->game.executable);
    strings_add(&argv, "--headless");
    strings_add(&argv, "--log-level=error");
    strings_add_format(&argv, "--seed=%" PRIu64, self->match->record.seed);
    strings_add_format(&argv, "--frames=%" PRIu64, self->match->frames);
    strings_add_format(&argv, "--behaviour=%u", self->match->behaviour);
    strings_add_format(&argv, "--record=%s", self->replay_path);
    for (size_t i = 0; i < CONSOLE_OPTION_LIMIT; i++) {
        if (self->match->game_options.arguments[i]) {
            strings_add_format(&argv, "%s=%s", self->match->game_options.table[i].name,
                               self->match->game_options.arguments[i]);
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

/* As a shell would need it. */
static void add_word(buffer_t *command, const char *word)
{
    size_t plain = 0;
    while (isalnum((unsigned char)word[plain]) || strspn(word + plain, "_-+./")) {
        plain++;
    }
    const char *quote = !plain || word[plain] ? "'" : "";
    buffer_format(command, " %s%s", quote, *word == '-' ? "./" : "");
    for (; *word; word++) {
        buffer_format(command, *word == '\'' ? "'\\%c'" : "%c", *word);
    }
    buffer_add_text(command, quote);
}

static void say_how_to_watch(const rematch_t *self)
{
    const rematch_options_t *options = self->options;
    buffer_t command = {0};
    add_word(&command, self->match->results_path);
    buffer_format(&command, " %" PRIu64 " --watch", self->match->number);
    for (size_t i = 0; i < options->build.hosts.count; i++) {
        buffer_add_text(&command, " --host");
        add_word(&command, options->build.hosts.items[i]);
    }
    if (options->folder) {
        buffer_add_text(&command, " -o");
        add_word(&command, options->folder);
    }
    log_notice("to watch it, run: cartc rematch%s", buffer_text(&command));
    buffer_free(&command);
}

static bool watch(const rematch_t *self, problem_t *problem)
{
    char *replay = alloc_format("--replay=%s", self->replay_path);
    os_command_t command = {.program = self->game.executable,
                            .argv = (char *[]){"cartc", replay, NULL},
                            .shares_terminal = true};
    os_result_t result = {0};
    bool ok = os_run(&command, &result, problem) &&
              (!result.exit_status || os_stop_requested() ||
               FAIL(problem, STATUS_SYSTEM, "the match could not be shown"));
    os_result_free(&result);
    free(replay);
    return ok;
}

static bool report(const rematch_t *self, problem_t *problem)
{
    print_results("Played again", &self->replayed);
    bool is_same =
        results_outcome_hash(&self->replayed) == results_outcome_hash(&self->match->record);
    if (is_same) {
        puts("That is the recorded result.");
    } else {
        print_results("Recorded", &self->match->record);
    }
    fflush(stdout);
    log_notice("wrote %s, a replay of the bots in the order of their seats", self->replay_path);
    for (size_t i = 0; i < self->log_paths.count; i++) {
        log_notice("wrote %s", self->log_paths.items[i]);
    }
    if (!self->options->watches) {
        say_how_to_watch(self);
    } else if (!watch(self, problem)) {
        return false;
    }
    return is_same || FAIL(problem, STATUS_DIFFERS,
                           "%s: the recorded result of match %" PRIu64 " differs from this one",
                           self->match->results_path, self->match->number);
}

bool rematch_play(recorded_match_t *match, const rematch_options_t *options, problem_t *problem)
{
    const char *folder = options->folder;
    rematch_t *self = alloc_zeroed(1, sizeof *self);
    self->match = match;
    self->options = options;
    self->cache = cache_open(problem);
    name_outputs(self, folder);
    bool ok = self->cache && spares_inputs(self, &options->build, problem) &&
              build_game(self, options->build, problem) &&
              (!folder || os_make_folders(folder, problem)) && play_with_logs(self, problem) &&
              record_replay(self, problem) && report(self, problem);
    strings_free(&self->log_paths);
    free(self->replay_path);
    built_game_free(&self->game);
    cache_close(self->cache);
    free(self);
    return ok;
}

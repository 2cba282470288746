#include "commands/tournament/trial.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"
#include "commands/tournament/worker.h"

enum { TRIAL_SEED = 1, LOG_LIMIT = 256 << 20, LOG_LINES_SHOWN = 5 };

typedef struct {
    const build_options_t *options;
    cache_t *cache;
    venues_t venues;
    uint64_t turns;
    strings_t log_paths;
    uint64_t turns_played;
    seat_result_t results[SEAT_LIMIT];
    size_t failure_count;
} trial_t;

/* Against itself, if the map needs several players. */
static bool play(trial_t *self, const char *file, problem_t *problem)
{
    build_options_t options = *self->options;
    options.inputs = (strings_t){0};
    while (options.inputs.count < self->venues.least_seats) {
        strings_add(&options.inputs, file);
    }
    options.console = self->venues.items->options.console->name;
    build_kind_t kind = {.has_tools = true, .is_quick = true, .is_quiet = true};
    built_game_t game;
    bool ok = pipeline_build(&options, kind, self->cache, &game, problem);
    lone_match_t match = {game.executable,
                          &self->venues.items->options.parameters,
                          self->venues.least_seats,
                          TRIAL_SEED,
                          self->turns,
                          BEHAVIOUR_LATEST,
                          &self->log_paths,
                          .scratch_folder = cache_scratch(self->cache)};
    ok = ok && worker_play(&match, &self->turns_played, self->results, problem);
    built_game_free(&game);
    strings_free(&options.inputs);
    return ok;
}

/* The lines are escaped already. */
static bool add_end_of_log(buffer_t *text, const char *path, problem_t *problem)
{
    buffer_t log = {0};
    bool ok = os_read_file(path, LOG_LIMIT, &log, problem);
    size_t start = log.size;
    for (int endings = 0; start && (endings += log.data[start - 1] == '\n') <= LOG_LINES_SHOWN;) {
        start--;
    }
    bytes_t rest = bytes_after(buffer_bytes(&log), start);
    for (bytes_t line; text_take_line(&rest, &line);) {
        buffer_format(text, "    %.*s\n", BYTES_ARGS(line));
    }
    buffer_free(&log);
    return ok;
}

static bool report(trial_t *self, const char *file, problem_t *problem)
{
    size_t seat = 0;
    while (seat + 1 < self->venues.least_seats && !seat_is_at_fault(&self->results[seat])) {
        seat++;
    }
    const seat_result_t *result = &self->results[seat];
    bool has_failed = seat_is_at_fault(result) ||
                      (result->missed_turns && result->missed_turns == self->turns_played);
    buffer_t line = {0};
    buffer_format(&line, "%s: ", file);
    if (seat_is_at_fault(result)) {
        buffer_format(&line, "FAILED, with the status %s", result->status);
    } else {
        buffer_format(&line, "%s\"%s\" %s scored %" PRIu32 " in %" PRIu64 " turn%s",
                      has_failed ? "FAILED: " : "", result->name, result->version, result->score,
                      self->turns_played, self->turns_played == 1 ? "" : "s");
    }
    buffer_add_text(&line, *result->reason || result->missed_turns ? ": " : "");
    seat_add_remarks(&line, result);
    buffer_t text = {0};
    text_add_escaped(&text, buffer_bytes(&line));
    buffer_add_byte(&text, '\n');
    bool ok = !has_failed || add_end_of_log(&text, self->log_paths.items[seat], problem);
    fputs(buffer_text(&text), stdout);
    fflush(stdout);
    self->failure_count += has_failed;
    buffer_free(&text);
    buffer_free(&line);
    return ok;
}

bool trial_play(const build_options_t *options, const console_t *console, const char *map,
                uint64_t turns, cache_t *cache, problem_t *problem)
{
    if (!console->seats) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "--play is for bots, and this is a %s cart; try it with `cartc run`",
                    console->name);
    }
    trial_t *self = alloc_zeroed(1, sizeof *self);
    self->options = options;
    self->cache = cache;
    self->turns = turns;
    strings_t maps = {0};
    if (map) {
        strings_add(&maps, map);
    }
    bool ok = venues_read(&self->venues, &maps, &(game_options_t){.console = console}, problem);
    for (uint32_t seat = 0; ok && seat < self->venues.least_seats; seat++) {
        strings_add_format(&self->log_paths, "%s/seat-%" PRIu32 ".log", cache_scratch(cache), seat);
    }
    for (size_t i = 0; ok && i < options->inputs.count; i++) {
        ok = play(self, options->inputs.items[i], problem) &&
             report(self, options->inputs.items[i], problem);
    }
    ok = ok && (!self->failure_count || FAIL(problem, STATUS_DIFFERS, "%zu of %zu failed in play",
                                             self->failure_count, options->inputs.count));
    venues_free(&self->venues);
    strings_free(&self->log_paths);
    strings_free(&maps);
    free(self);
    return ok;
}

#include "commands/tournament/recorded.h"

#include <inttypes.h>

#include "base/os_files.h"
#include "base/text.h"
#include "commands/tournament/copies.h"
#include "commands/tournament/rules.h"

static const char *keep_text(recorded_match_t *self, const char *text)
{
    strings_add(&self->texts, text);
    return self->texts.items[self->texts.count - 1];
}

static bool keep_if_wanted(void *context, const match_record_t *match, problem_t *problem)
{
    recorded_match_t *self = context;
    if (match->number != self->number) {
        return true;
    }
    if (self->record.line) {
        return (match->seed == self->record.seed && json_equal(match->rules, self->record.rules)) ||
               FAIL(problem, STATUS_BAD_INPUT,
                    "this is a second match %" PRIu64 ", of another tournament; copy the line that "
                    "you mean to a file of its own",
                    self->number);
    }
    return results_take_line(json_incref(match->line), &self->record, problem);
}

static bool take_rule(const recorded_match_t *self, const char *key, uint64_t most, uint64_t *value,
                      problem_t *problem)
{
    int64_t number = 0;
    bool is_number = json_to_i64(json_object_get(self->record.rules, key), &number);
    *value = (uint64_t)number;
    return (is_number && number > 0 && *value <= most) ||
           FAIL(problem, STATUS_BAD_INPUT, "%s: match %" PRIu64 " has no usable rule \"%s\"",
                self->results_path, self->number, key);
}

static bool take_rules(recorded_match_t *self, problem_t *problem)
{
    const char *console = json_string_value(json_object_get(self->record.rules, "console"));
    self->game_options.console = seated_console(console ? console : "", problem);
    return self->game_options.console &&
           take_rule(self, "frames", INT64_MAX, &self->frames, problem) &&
           take_rule(self, "fuel", BUILD_FUEL_LIMIT, &self->fuel, problem) &&
           take_rule(self, "max_memory", BUILD_MEMORY_LIMIT, &self->memory_limit, problem) &&
           rules_behaviour(self->record.rules, self->results_path, &self->behaviour, problem);
}

/* Where a file that the results name may be now: kept under that name, which is freed; where it
 * was; or with the results. Results from before a change of field are among the copies themselves.
 */
static strings_t places_for(const recorded_match_t *self, char *kept_name, const char *file)
{
    char *folder = path_folder(self->results_path);
    strings_t places = {0};
    if (kept_name) {
        strings_add_format(&places, "%s/" COPIES_FOLDER "/%s", folder, kept_name);
        strings_add_format(&places, "%s/%s", folder, kept_name);
    }
    strings_add(&places, file);
    strings_add_format(&places, "%s/%s", folder, file);
    strings_add_format(&places, "%s/%s", folder, path_name(file));
    free(kept_name);
    free(folder);
    return places;
}

static bool find_bot(recorded_match_t *self, size_t seat, problem_t *problem)
{
    const char *file = self->record.entrants[seat].file;
    const char *wanted = self->record.entrants[seat].hash.text;
    strings_t places = places_for(self, copies_entrant_path(&self->record.entrants[seat]), file);
    bool exists = false;
    for (size_t i = 0; i < places.count && self->bots.count == seat; i++) {
        digest_hex_t hash;
        if (entrant_hash_file(places.items[i], &hash, problem)) {
            exists = true;
            if (!strcmp(hash.text, wanted)) {
                strings_add(&self->bots, places.items[i]);
            }
        }
    }
    strings_free(&places);
    return self->bots.count > seat ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s: %s; put the one that played, whose hash is %s, beside %s", file,
                exists ? "it has changed since the match" : "there is no such file", wanted,
                self->results_path);
}

/* An argument that names no file anywhere is taken as it is. */
static const char *find_argument(recorded_match_t *self, const char *argument, bool is_map)
{
    strings_t places =
        places_for(self, is_map ? copies_map_path(rules_map(self->record.rules)) : NULL, argument);
    size_t found = 0;
    while (found < places.count && !os_file_info(places.items[found], NULL)) {
        found++;
    }
    const char *place = keep_text(self, found < places.count ? places.items[found] : argument);
    strings_free(&places);
    return place;
}

static bool find_files(recorded_match_t *self, problem_t *problem)
{
    for (size_t seat = 0; seat < self->record.seat_count; seat++) {
        if (!find_bot(self, seat, problem)) {
            return false;
        }
    }
    const option_t *options = game_options_group(&self->game_options).options;
    for (size_t i = 0; options[i].name; i++) {
        const char *argument =
            json_string_value(json_object_get(self->record.options, options[i].name));
        const char **place = &self->game_options.arguments[i];
        bool is_map = place == game_options_map_argument(&self->game_options);
        *place = argument ? find_argument(self, argument, is_map) : NULL;
    }
    return game_options_read(&self->game_options, problem);
}

bool recorded_match_find(recorded_match_t *self, problem_t *problem)
{
    results_end_t end;
    return results_read(self->results_path, keep_if_wanted, self, &end, problem) &&
           (self->record.line || FAIL(problem, STATUS_BAD_INPUT,
                                      "%s: it has no match %" PRIu64
                                      "; each line gives its number, from 1, as \"match\"",
                                      self->results_path, self->number)) &&
           take_rules(self, problem) && find_files(self, problem);
}

bool recorded_match_take(recorded_match_t *self, json_t *line, problem_t *problem)
{
    bool ok = results_take_line(json_incref(line), &self->record, problem);
    self->number = self->record.number;
    return ok && take_rules(self, problem) && find_files(self, problem);
}

bool recorded_match_build(const recorded_match_t *self, build_options_t options, build_kind_t kind,
                          cache_t *cache, built_game_t *game, problem_t *problem)
{
    options.console = self->game_options.console->name;
    options.fuel = (number_option_t){true, self->fuel};
    options.memory_limit = (number_option_t){true, self->memory_limit};
    kind.has_tools = true;
    if (!pipeline_build(&options, kind, cache, game, problem)) {
        return false;
    }
    json_t *rules = rules_new(game, &self->game_options, self->record.seat_count, self->frames);
    bool ok = rules_allow_rematch(rules, self->record.rules, problem);
    json_decref(rules);
    return ok;
}

lone_match_t recorded_match_plan(recorded_match_t *self, const built_game_t *game,
                                 const strings_t *log_paths, cache_t *cache)
{
    return (lone_match_t){game->executable,
                          &self->game_options.parameters,
                          self->record.seat_count,
                          self->record.seed,
                          self->frames,
                          self->behaviour,
                          log_paths,
                          .scratch_folder = cache_scratch(cache)};
}

option_t *recorded_match_build_options(build_options_t *options)
{
    ARRAY_OF(option_t) copy = {0};
    for (const option_t *option = build_option_group(options).options; option->name; option++) {
        ARRAY_PUSH(&copy, *option);
        if (!text_lists_word("-O --cc --host", option->name)) {
            copy.items[copy.count - 1].help = NULL;
        }
    }
    ARRAY_PUSH(&copy, (option_t){0});
    return copy.items;
}

bool recorded_match_allows(const build_options_t *options, problem_t *problem)
{
    return !(options->fuel.given || options->memory_limit.given) ||
           FAIL(problem, STATUS_BAD_INPUT, "--fuel and --max-memory come from the results");
}

void recorded_match_free(recorded_match_t *self)
{
    json_decref(self->record.line);
    strings_free(&self->bots);
    game_options_free(&self->game_options);
    strings_free(&self->texts);
}

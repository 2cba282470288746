#include "commands/tournament/rules.h"

#include "base/log.h"
#include "base/text.h"
#include "consoles/seats.h"

/* Absent from the results of the first release. */
static const char behaviour_key[] = "behaviour";

json_t *rules_new(const built_game_t *game, const game_options_t *options, uint32_t seat_count,
                  uint64_t frames)
{
    json_t *rules =
        json_pack("{ss ss si si sI sI sI}", "cartc", CARTC_VERSION, "console", game->console->name,
                  "revision", (int)game->console->seats->rules_version, "seats", (int)seat_count,
                  "frames", (json_int_t)frames, "fuel", (json_int_t)game->identity.fuel,
                  "max_memory", (json_int_t)game->identity.memory_limit);
    json_object_set_new(rules, behaviour_key, json_integer(BEHAVIOUR_LATEST));
    if (!digest_equal(game->identity.host_files, (digest_t){0})) {
        json_object_set_new(rules, "host", json_string(digest_hex(game->identity.host_files).text));
    }
    for (size_t i = 0; i < options->parameters.count; i++) {
        const parameter_t *parameter = &options->parameters.items[i];
        int64_t number;
        json_object_set_new(rules, parameter->name,
                            text_to_i64(parameter->value, &number)
                                ? json_integer(number)
                                : json_string(digest_hex(digest_of(parameter->value)).text));
    }
    return rules;
}

void rules_set_field(json_t *rules, const entrants_t *entrants, bool has_keys)
{
    if (has_keys) {
        json_object_set_new(rules, "seating", json_string("by name"));
    } else {
        json_object_del(rules, "seating");
    }
    json_object_set_new(rules, "entrants", json_integer((json_int_t)entrants->count));
    json_object_set_new(rules, "field",
                        json_string(digest_hex(entrants_digest(entrants, has_keys)).text));
}

bool rules_have_keys(const json_t *rules)
{
    return json_object_get(rules, "seating");
}

bool rules_are_of_first_release(const json_t *rules)
{
    return !json_object_get(rules, behaviour_key);
}

const char *rules_map(const json_t *rules)
{
    const char *hash = json_string_value(json_object_get(rules, "map"));
    return hash ? hash : "";
}

bool rules_behaviour(const json_t *rules, const char *path, behaviour_t *behaviour,
                     problem_t *problem)
{
    const json_t *value = json_object_get(rules, behaviour_key);
    int64_t number = BEHAVIOUR_FIRST_RELEASE;
    if (value && !(json_to_i64(value, &number) && number >= 0)) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s: its rule \"%s\" is not a whole number", path,
                    behaviour_key);
    }
    return behaviour_from_file((uint64_t)number, path, behaviour, problem);
}

void rules_keep_behaviour(json_t *rules, const json_t *recorded)
{
    json_t *value = json_object_get(recorded, behaviour_key);
    if (value) {
        json_object_set(rules, behaviour_key, value);
    } else {
        json_object_del(rules, behaviour_key);
    }
}

/* The first member of `one` that `other` lacks or gives another value. */
static const char *first_difference(const json_t *one, const json_t *other, const char *ignored)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)one, key, value)
    {
        if (!json_equal(value, json_object_get(other, key)) && !text_lists_word(ignored, key)) {
            return key;
        }
    }
    return NULL;
}

static void add_rule(buffer_t *text, const json_t *value)
{
    if (value) {
        json_add_to_buffer(text, value, JSON_COMPACT);
    } else {
        buffer_add_text(text, "not set");
    }
}

bool rules_match(const json_t *rules, const json_t *expected, const char *ignored,
                 const char *expected_source, problem_t *problem)
{
    const char *key = first_difference(expected, rules, ignored);
    key = key ? key : first_difference(rules, expected, ignored);
    if (!key) {
        return true;
    }
    buffer_t text = {0};
    if (!strcmp(key, "entrants") || !strcmp(key, "field")) {
        buffer_format(&text,
                      "its entrants differ from those %s: a file has been added, changed, renamed, "
                      "left out or disqualified",
                      expected_source);
    } else {
        buffer_format(&text, "the rules differ: \"%s\" is ", key);
        add_rule(&text, json_object_get(rules, key));
        buffer_add_text(&text, " here, but ");
        add_rule(&text, json_object_get(expected, key));
        buffer_format(&text, " %s", expected_source);
    }
    problem_set(problem, STATUS_BAD_INPUT, "%s", buffer_text(&text));
    buffer_free(&text);
    return false;
}

bool rules_allow_rematch(const json_t *rules, const json_t *recorded, problem_t *problem)
{
    bytes_t release = json_to_text(json_object_get(recorded, "cartc"));
    if (!bytes_equal_text(release, CARTC_VERSION)) {
        log_notice("warning: cartc %.*s played this match, and this is " CARTC_VERSION,
                   BYTES_ARGS(release));
    }
    return rules_match(rules, recorded, "cartc revision behaviour " RULES_OF_FIELD,
                       "in the results", problem);
}

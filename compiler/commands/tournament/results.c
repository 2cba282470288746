#include "commands/tournament/results.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "system/lines.h"

#define FORMAT_NAME "cartc-match"
#define LINE_START "{\"format\":\"" FORMAT_NAME "\""

/* Raise it only for a change that older readers would misread: they skip unknown keys. */
enum { FORMAT_VERSION = 1 };

/* Many readers of JSON round a number above this. */
#define LARGEST_EXACT_NUMBER (UINT64_C(1) << 53)

static json_t *seed_to_json(uint64_t seed)
{
    return seed <= LARGEST_EXACT_NUMBER ? json_integer((json_int_t)seed)
                                        : json_sprintf("%" PRIu64, seed);
}

static json_t *seat_to_json(const match_record_t *match, size_t seat)
{
    const entrant_t *entrant = &match->entrants[seat];
    const seat_result_t *result = &match->results[seat];
    return json_pack("{sI so ss so ss sI sI ss ss sI so*}", "entrant",
                     (json_int_t)match->entrant_numbers[seat] + 1, "file",
                     json_from_text(bytes_of_text(entrant->file)), "hash", entrant->hash.text,
                     "name", json_from_text(bytes_of_text(result->name)), "version",
                     result->version, "score", (json_int_t)result->score, "rank",
                     (json_int_t)result->rank, "status", result->status, "reason", result->reason,
                     "fuel", (json_int_t)result->fuel, "missed_turns",
                     result->missed_turns ? json_integer((json_int_t)result->missed_turns) : NULL);
}

void results_add_line(buffer_t *text, const match_record_t *match)
{
    json_t *bots = json_array();
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        json_array_append_new(bots, seat_to_json(match, seat));
    }
    json_t *line = json_pack(
        "{ss si sI so sI sI so sO sO sO*}", "format", FORMAT_NAME, "version", FORMAT_VERSION,
        "match", (json_int_t)match->number, "seed", seed_to_json(match->seed), "round",
        (json_int_t)match->round, "frames_played", (json_int_t)match->frames_played, "bots", bots,
        "rules", match->rules, "options", match->options, "disqualified", match->disqualified);
    /* In ASCII, a name's control characters cannot reach a terminal that shows the file. */
    json_add_to_buffer(text, line, JSON_COMPACT | JSON_ENSURE_ASCII);
    buffer_add_byte(text, '\n');
    json_decref(line);
}

uint64_t results_outcome_hash(const match_record_t *match)
{
    uint64_t hash = match->frames_played;
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        const seat_result_t *result = &match->results[seat];
        const uint64_t numbers[] = {match->entrant_numbers[seat], result->score, result->rank,
                                    result->fuel};
        hash = hash64(numbers, sizeof numbers, hash);
        hash = hash64(result->status, strlen(result->status), hash);
    }
    return hash;
}

/* Takes an object's members, and remembers the first that is missing or out of range. */
typedef struct {
    const char *bad_key;
} members_t;

static bool expect(members_t *members, const char *key, bool is_good)
{
    if (!is_good && !members->bad_key) {
        members->bad_key = key;
    }
    return is_good;
}

static uint64_t take_number(members_t *members, const json_t *object, const char *key,
                            int64_t least, int64_t most)
{
    int64_t number = 0;
    bool is_good =
        json_to_i64(json_object_get(object, key), &number) && number >= least && number <= most;
    return expect(members, key, is_good) ? (uint64_t)number : 0;
}

static const char *take_text(members_t *members, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return expect(members, key, text != NULL) ? text : "";
}

static void copy_text(members_t *members, const json_t *object, const char *key, char *field,
                      size_t size)
{
    expect(members, key,
           (size_t)snprintf(field, size, "%s", take_text(members, object, key)) < size);
}

static uint64_t take_seed(members_t *members, const json_t *line)
{
    uint64_t seed;
    return text_to_u64(json_to_text(json_object_get(line, "seed")), &seed)
               ? seed
               : take_number(members, line, "seed", 0, INT64_MAX);
}

static void take_seat(members_t *members, const json_t *bot, match_record_t *match, size_t seat)
{
    entrant_t *entrant = &match->entrants[seat];
    seat_result_t *result = &match->results[seat];
    match->entrant_numbers[seat] =
        (uint32_t)take_number(members, bot, "entrant", 1, match->entrant_count) - 1;
    entrant->file = take_text(members, bot, "file");
    copy_text(members, bot, "hash", entrant->hash.text, sizeof entrant->hash.text);
    copy_text(members, bot, "name", result->name, sizeof result->name);
    copy_text(members, bot, "version", result->version, sizeof result->version);
    copy_text(members, bot, "status", result->status, sizeof result->status);
    copy_text(members, bot, "reason", result->reason, sizeof result->reason);
    result->score = (uint32_t)take_number(members, bot, "score", 0, UINT32_MAX);
    result->rank = (uint32_t)take_number(members, bot, "rank", 1, match->seat_count);
    result->fuel = take_number(members, bot, "fuel", 0, INT64_MAX);
    result->missed_turns =
        json_object_get(bot, "missed_turns")
            ? take_number(members, bot, "missed_turns", 0, (int64_t)match->frames_played)
            : 0;
}

static void take_disqualified(members_t *members, const json_t *line, match_record_t *match)
{
    match->disqualified = json_object_get(line, "disqualified");
    expect(members, "disqualified", !match->disqualified || json_is_array(match->disqualified));
    for (size_t i = 0; i < json_array_size(match->disqualified); i++) {
        const json_t *entry = json_array_get(match->disqualified, i);
        take_text(members, entry, "file");
        take_text(members, entry, "hash");
        take_text(members, entry, "reason");
    }
}

static bool is_known_format(const json_t *line, problem_t *problem)
{
    int64_t version;
    if (!bytes_equal_text(json_to_text(json_object_get(line, "format")), FORMAT_NAME) ||
        !json_to_i64(json_object_get(line, "version"), &version) || version < 1) {
        return FAIL(problem, STATUS_BAD_INPUT, "it is not a result of `cartc tournament`");
    }
    return version <= FORMAT_VERSION ||
           FAIL(problem, STATUS_BAD_INPUT,
                "its format is version %" PRId64 ", and this cartc reads up to %d; use a newer one",
                version, FORMAT_VERSION);
}

bool results_take_line(json_t *line, match_record_t *match, problem_t *problem)
{
    members_t members = {0};
    match->line = line;
    json_t *rules = match->rules = json_object_get(line, "rules");
    match->options = json_object_get(line, "options");
    expect(&members, "rules", json_is_object(rules));
    expect(&members, "options", json_is_object(match->options));
    match->entrant_count = (uint32_t)take_number(&members, rules, "entrants", 1, ENTRANT_LIMIT);
    match->seat_count = (uint32_t)take_number(&members, rules, "seats", 1, SEAT_LIMIT);
    match->number = take_number(&members, line, "match", 1, INT64_MAX);
    match->seed = take_seed(&members, line);
    match->round = (uint32_t)take_number(&members, line, "round", 1, match->entrant_count);
    match->frames_played = take_number(&members, line, "frames_played", 0, INT64_MAX);
    const json_t *bots = json_object_get(line, "bots");
    expect(&members, "bots", json_array_size(bots) == match->seat_count);
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        take_seat(&members, json_array_get(bots, seat), match, seat);
    }
    take_disqualified(&members, line, match);
    return !members.bad_key ||
           FAIL(problem, STATUS_BAD_INPUT, "\"%s\" is missing, or has a value that it cannot have",
                members.bad_key);
}

typedef struct {
    const char *path;
    match_visitor_t *visit;
    void *context;
    results_end_t *end;
    match_record_t match;
} reader_t;

/* Only such a line is ever dropped, so a file of anything else comes to no harm. */
static bool is_start_of_one_match(bytes_t text)
{
    size_t size = text.size < strlen(LINE_START) ? text.size : strlen(LINE_START);
    return !memcmp(text.data, LINE_START, size) &&
           !memmem(text.data + size, text.size - size, LINE_START, strlen(LINE_START));
}

static bool read_line(void *context, const os_line_t *line, problem_t *problem)
{
    reader_t *reader = context;
    bytes_t text = text_trimmed(text_without_mark(line->text));
    reader->end->lacks_newline = !line->is_ended;
    if (!text.size) {
        return true;
    }
    json_t *object = json_from_bytes(text, problem);
    if (!object && !line->is_ended && is_start_of_one_match(text)) {
        *reader->end = (results_end_t){.is_torn = true, .torn_offset = line->offset};
        return true;
    }
    bool ok = object && is_known_format(object, problem) &&
              results_take_line(object, &reader->match, problem) &&
              reader->visit(reader->context, &reader->match, problem);
    if (!ok) {
        problem_add_context(problem, "%s:%" PRIu64, reader->path, line->number);
    }
    json_decref(object);
    return ok;
}

bool results_read(const char *path, match_visitor_t *visit, void *context, results_end_t *end,
                  problem_t *problem)
{
    reader_t *reader = alloc_zeroed(1, sizeof *reader);
    reader->path = path;
    reader->visit = visit;
    reader->context = context;
    reader->end = end;
    *end = (results_end_t){0};
    bool ok = os_read_lines(path, TEXT_LINE_LIMIT, read_line, reader, problem);
    free(reader);
    return ok;
}

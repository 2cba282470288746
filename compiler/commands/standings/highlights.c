#include "commands/standings/highlights.h"

#include <inttypes.h>

#include "base/text.h"
#include "commands/tournament/rules.h"

enum { LIST_LENGTH = 3 };

typedef struct {
    const char *path;
    const match_record_t *match;
    const char *page;
    size_t seat;
} sitting_t;

static bool comes_before(const sitting_t *sitting, json_int_t key, const json_t *other)
{
    json_int_t other_key = json_number_in(other, "key");
    return key != other_key
               ? key < other_key
               : strcmp(sitting->page, json_string_value(json_object_get(other, "page"))) < 0;
}

/* A list keeps the sittings with the least keys. */
static void offer(json_t *list, const sitting_t *sitting, json_int_t key)
{
    size_t place = json_array_size(list);
    while (place && comes_before(sitting, key, json_array_get(list, place - 1))) {
        place--;
    }
    if (place < LIST_LENGTH) {
        json_array_insert_new(list, place,
                              json_pack("{ss sI sO so sI}", "page", sitting->page, "seat",
                                        (json_int_t)sitting->seat + 1, "line", sitting->match->line,
                                        "results", json_string_nocheck(sitting->path), "key", key));
        json_array_remove(list, LIST_LENGTH);
    }
}

/* Results give the frame, which counts from 0, only at the end of the reason. */
static json_int_t split_reason(const char *reason, bytes_t *cause)
{
    static const char before_frame[] = " on frame ";
    const char *end = strstr(reason, before_frame);
    int64_t frame;
    if (!end || !text_to_i64(bytes_of_text(end + strlen(before_frame)), &frame) || frame < 0 ||
        frame == INT64_MAX) {
        *cause = bytes_of_text(reason);
        return 0;
    }
    *cause = (bytes_t){(const uint8_t *)reason, (size_t)(end - reason)};
    return frame + 1;
}

static void count_fault(json_t *faults, const sitting_t *sitting, const seat_result_t *result)
{
    bytes_t cause;
    json_int_t turn = split_reason(result->reason, &cause);
    char *kind = alloc_format("%s %.*s", result->status, BYTES_ARGS(cause));
    json_t *fault = json_object_get(faults, kind);
    if (!fault) {
        fault = json_pack("{ss so si si s[]}", "status", result->status, "cause",
                          json_from_text(cause), "count", 0, "last_turn", 0, "sittings");
        json_object_set_new(faults, kind, fault);
    }
    json_integer_set(json_object_get(fault, "count"), json_number_in(fault, "count") + 1);
    if (turn > json_number_in(fault, "last_turn")) {
        json_integer_set(json_object_get(fault, "last_turn"), turn);
    }
    offer(json_object_get(fault, "sittings"), sitting, turn);
    free(kind);
}

/* Numbers repeat between files. The map's hash is hashed again, since a file could say anything. */
static char *name_page(const match_record_t *match)
{
    const char *map = rules_map(match->rules);
    return alloc_format("%" PRIu64 "-%" PRIu32 "-%016" PRIx64, match->seed, match->round,
                        hash64(map, strlen(map), 0));
}

void highlights_see(void *highlights, const char *path, const match_record_t *match)
{
    highlights_t *self = highlights;
    if (!self->seen) {
        *self = (highlights_t){json_array(), json_object()};
        for (size_t i = 0; i < match->entrant_count; i++) {
            json_array_append_new(self->entrants,
                                  json_pack("{s[] s[] s{}}", "best", "worst", "faults"));
        }
    }
    char *page = name_page(match);
    bool is_repeat = json_object_get(self->seen, page);
    json_object_set_new(self->seen, page, json_true());
    for (size_t seat = 0; seat < match->seat_count && !is_repeat; seat++) {
        const json_t *entrant = json_array_get(self->entrants, match->entrant_numbers[seat]);
        const seat_result_t *result = &match->results[seat];
        sitting_t sitting = {path, match, page, seat};
        offer(json_object_get(entrant, "best"), &sitting, -(json_int_t)result->score);
        offer(json_object_get(entrant, "worst"), &sitting, result->score);
        if (seat_is_at_fault(result)) {
            count_fault(json_object_get(entrant, "faults"), &sitting, result);
        }
    }
    free(page);
}

static void add_sittings(json_t *matches, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *sitting = json_array_get(list, i);
        json_object_set(matches, json_string_value(json_object_get(sitting, "page")), sitting);
    }
}

json_t *highlights_matches(const highlights_t *highlights)
{
    json_t *matches = json_object();
    for (size_t i = 0; i < json_array_size(highlights->entrants); i++) {
        const json_t *entrant = json_array_get(highlights->entrants, i);
        add_sittings(matches, json_object_get(entrant, "best"));
        add_sittings(matches, json_object_get(entrant, "worst"));
        const char *kind;
        json_t *fault;
        json_object_foreach(json_object_get(entrant, "faults"), kind, fault)
        {
            add_sittings(matches, json_object_get(fault, "sittings"));
        }
    }
    return matches;
}

void highlights_free(highlights_t *highlights)
{
    json_decref(highlights->entrants);
    json_decref(highlights->seen);
}

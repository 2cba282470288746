#include "commands/tournament/tally.h"

#include <inttypes.h>
#include <math.h>

#include "base/columns.h"
#include "base/path.h"
#include "commands/tournament/csv.h"
#include "commands/tournament/rules.h"
#include "commands/tournament/venues.h"

enum { SHORT_HASH = 8 };

typedef struct {
    char *file; /* NULL until it is introduced */
    digest_hex_t hash;
    seat_result_t declared;
    uint32_t number;
    uint64_t wins;
    uint64_t faults;
    uint64_t missed_turns;

    /* The seed that is being added. */
    uint64_t seed;
    double seed_score;
    double seed_matches;

    /* Sums over the seeds before it. */
    uint64_t seeds;
    long double score;
    long double matches;
    long double score_squared;
    long double matches_squared;
    long double score_by_matches;
} standing_t;

typedef struct {
    uint64_t score;
    uint64_t matches;
} map_score_t;

typedef struct {
    char *hash;
    char *name;
    map_score_t *scores; /* by entrant */
} tallied_map_t;

struct tally {
    standing_t *standings;
    uint32_t count;
    ARRAY_OF(tallied_map_t) maps;
    json_t *disqualified; /* an object, keyed by hash and file so that each is there once */
    bool has_missed_turns;
};

static uint32_t find_map(const tally_t *tally, const match_record_t *match)
{
    uint32_t map = 0;
    while (map < tally->maps.count &&
           strcmp(tally->maps.items[map].hash, rules_map(match->rules)) != 0) {
        map++;
    }
    return map;
}

placing_t tally_placing(const tally_t *tally, const match_record_t *match, size_t seat)
{
    const seat_result_t *result = &match->results[seat];
    return (placing_t){.entrant = match->entrant_numbers[seat],
                       .score = result->score,
                       .map = find_map(tally, match),
                       .missed_turns = result->missed_turns,
                       .has_won = result->rank == 1,
                       .is_at_fault = seat_is_at_fault(result)};
}

tally_t *tally_new(uint32_t entrant_count)
{
    tally_t *tally = alloc_zeroed(1, sizeof *tally);
    *tally = (tally_t){alloc_zeroed(entrant_count, sizeof *tally->standings), entrant_count,
                       .disqualified = json_object()};
    return tally;
}

void tally_free(tally_t *tally)
{
    if (!tally) {
        return;
    }
    for (size_t i = 0; i < tally->count; i++) {
        free(tally->standings[i].file);
    }
    for (size_t i = 0; i < tally->maps.count; i++) {
        free(tally->maps.items[i].hash);
        free(tally->maps.items[i].name);
        free(tally->maps.items[i].scores);
    }
    free(tally->maps.items);
    json_decref(tally->disqualified);
    free(tally->standings);
    free(tally);
}

static bool introduce_map(tally_t *tally, const match_record_t *match, problem_t *problem)
{
    if (find_map(tally, match) < tally->maps.count) {
        return true;
    }
    const char *file = json_text_in(match->options, "--map");
    bytes_t name = file ? path_stem(file) : bytes_of_text("generated");
    ARRAY_PUSH(&tally->maps,
               (tallied_map_t){alloc_string(rules_map(match->rules)), (char *)bytes_copy(name).data,
                               alloc_zeroed(tally->count, sizeof(map_score_t))});
    return tally->maps.count <= VENUE_LIMIT ||
           FAIL(problem, STATUS_BAD_INPUT, "there are more maps than the limit of %d", VENUE_LIMIT);
}

static void introduce_disqualified(tally_t *tally, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i);
        char *key = alloc_format("%s %s", json_text_in(entry, "hash"), json_text_in(entry, "file"));
        json_object_set(tally->disqualified, key, entry);
        free(key);
    }
}

/* A bot may call itself anything in each match; the choice must not depend on their order. */
static bool is_better_name(const seat_result_t *offered, const seat_result_t *known)
{
    int order = strcmp(offered->name, known->name);
    return (order ? order : strcmp(offered->version, known->version)) > 0;
}

bool tally_introduce(tally_t *tally, const match_record_t *match, problem_t *problem)
{
    for (size_t seat = 0; seat < match->seat_count; seat++) {
        const entrant_t *entrant = &match->entrants[seat];
        standing_t *standing = &tally->standings[match->entrant_numbers[seat]];
        if (!standing->file) {
            standing->file = alloc_string(entrant->file);
            standing->hash = entrant->hash;
            standing->number = match->entrant_numbers[seat];
        }
        if (strcmp(standing->hash.text, entrant->hash.text) != 0) {
            return FAIL(problem, STATUS_BAD_INPUT,
                        "%s has another hash here than before, so these are two versions of it",
                        entrant->file);
        }
        if (is_better_name(&match->results[seat], &standing->declared)) {
            standing->declared = match->results[seat];
        }
    }
    introduce_disqualified(tally, match->disqualified);
    return introduce_map(tally, match, problem);
}

static void close_seed(standing_t *standing)
{
    long double score = standing->seed_score;
    long double matches = standing->seed_matches;
    standing->seeds += matches > 0;
    standing->score += score;
    standing->matches += matches;
    standing->score_squared += score * score;
    standing->matches_squared += matches * matches;
    standing->score_by_matches += score * matches;
    standing->seed_score = standing->seed_matches = 0;
}

void tally_add(tally_t *tally, uint64_t seed, const placing_t *placings, size_t seat_count)
{
    for (const placing_t *placing = placings; placing < placings + seat_count; placing++) {
        standing_t *standing = &tally->standings[placing->entrant];
        if (standing->seed != seed) {
            close_seed(standing);
            standing->seed = seed;
        }
        standing->seed_score += placing->score;
        standing->seed_matches++;
        standing->wins += placing->has_won;
        standing->faults += placing->is_at_fault;
        standing->missed_turns += placing->missed_turns;
        tally->has_missed_turns |= placing->missed_turns > 0;
        map_score_t *on_map = &tally->maps.items[placing->map].scores[placing->entrant];
        on_map->score += placing->score;
        on_map->matches++;
    }
}

double tally_t_quantile(uint64_t degrees_of_freedom)
{
    static const double few[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706,
                                 2.4469,  2.3646, 2.3060, 2.2622};
    if (degrees_of_freedom <= COUNT_OF(few)) {
        return few[degrees_of_freedom - 1];
    }
    /* Fisher's expansion about the normal distribution's point. */
    double n = (double)degrees_of_freedom;
    return 1.959964 + (2.372272 + (2.822499 + (2.555850 + 1.589534 / n) / n) / n) / n;
}

static double mean_of(const standing_t *standing)
{
    return standing->seeds ? (double)(standing->score / standing->matches) : -1;
}

/* Half the interval's width, from the cluster-robust variance of a mean; needs two seeds. */
static double margin_of(const standing_t *standing)
{
    long double mean = standing->score / standing->matches;
    long double residuals = standing->score_squared - 2 * mean * standing->score_by_matches +
                            mean * mean * standing->matches_squared;
    double seeds = (double)standing->seeds;
    return tally_t_quantile(standing->seeds - 1) *
           sqrt(fmax((double)residuals, 0) * seeds / (seeds - 1)) / (double)standing->matches;
}

static int compare_standings(const void *left, const void *right)
{
    const standing_t *one = left;
    const standing_t *other = right;
    if (mean_of(one) != mean_of(other)) {
        return mean_of(one) > mean_of(other) ? -1 : 1;
    }
    return (one->number > other->number) - (one->number < other->number);
}

static int compare_maps(const void *left, const void *right)
{
    const tallied_map_t *one = left;
    const tallied_map_t *other = right;
    int order = strcmp(one->name, other->name);
    return order ? order : strcmp(one->hash, other->hash);
}

/* Puts them in order, and tells apart those that share a name. */
static void sort_maps(tally_t *tally)
{
    tallied_map_t *maps = tally->maps.items;
    qsort(maps, tally->maps.count, sizeof *maps, compare_maps);
    bool is_like_last = false;
    for (size_t i = 0; i < tally->maps.count; i++) {
        char *name = maps[i].name;
        bool is_like_next = i + 1 < tally->maps.count && !strcmp(name, maps[i + 1].name);
        if (is_like_last || is_like_next) {
            maps[i].name = alloc_format("%s %.*s", name, SHORT_HASH, maps[i].hash);
            free(name);
        }
        is_like_last = is_like_next;
    }
}

/* Puts the best first, and returns how many have played. */
static size_t sort_standings(tally_t *tally)
{
    size_t played = 0;
    for (size_t i = 0; i < tally->count; i++) {
        close_seed(&tally->standings[i]);
        played += tally->standings[i].seeds > 0;
    }
    sort_maps(tally);
    qsort(tally->standings, tally->count, sizeof *tally->standings, compare_standings);
    return played;
}

/* Equal means share a rank. */
static size_t next_rank(const tally_t *tally, size_t index, size_t previous_rank)
{
    const standing_t *standing = &tally->standings[index];
    return index && mean_of(standing) == mean_of(standing - 1) ? previous_rank : index + 1;
}

/* One map needs no column of its own. */
static size_t map_column_count(const tally_t *tally)
{
    return tally->maps.count > 1 ? tally->maps.count : 0;
}

static void add_row(const tally_t *tally, columns_t *table, const standing_t *standing, size_t rank)
{
    double mean = mean_of(standing);
    columns_add(table, "%zu", rank);
    columns_add(table, "%s", standing->file);
    columns_add(table, "%.*s", SHORT_HASH, standing->hash.text);
    columns_add(table, "%s", standing->declared.name);
    columns_add(table, "%s", standing->declared.version);
    columns_add(table, "%.1f", mean);
    if (standing->seeds > 1) {
        columns_add(table, "%.1f to %.1f", mean - margin_of(standing), mean + margin_of(standing));
    } else {
        columns_add(table, "needs 2 seeds");
    }
    columns_add(table, "%.0Lf", standing->matches);
    columns_add(table, "%" PRIu64, standing->wins);
    columns_add(table, "%" PRIu64, standing->faults);
    if (tally->has_missed_turns) {
        columns_add(table, "%" PRIu64, standing->missed_turns);
    }
    for (size_t i = 0; i < map_column_count(tally); i++) {
        map_score_t on_map = tally->maps.items[i].scores[standing->number];
        if (on_map.matches) {
            columns_add(table, "%.1f", (double)on_map.score / (double)on_map.matches);
        } else {
            columns_add(table, "-");
        }
    }
}

static void add_disqualified_table(const tally_t *tally, buffer_t *text)
{
    columns_t table = {.alignments = "lll"};
    columns_add_all(&table, (const char *[]){"disqualified", "hash", "reason", NULL});
    const char *key;
    json_t *entry;
    json_object_foreach(tally->disqualified, key, entry)
    {
        columns_add(&table, "%s", json_text_in(entry, "file"));
        columns_add(&table, "%.*s", SHORT_HASH, json_text_in(entry, "hash"));
        /* An assembler goes on to quote the source. */
        const char *reason = json_text_in(entry, "reason");
        columns_add(&table, "%.*s", (int)strcspn(reason, "\n"), reason);
    }
    buffer_add_byte(text, '\n');
    columns_finish(&table, text);
}

void tally_add_table(tally_t *tally, buffer_t *text)
{
    size_t played = sort_standings(tally);
    buffer_t alignments = {0};
    buffer_add_text(&alignments, "rllllrrrrr");
    size_t further = tally->has_missed_turns + map_column_count(tally);
    memset(buffer_extend(&alignments, further), 'r', further);
    columns_t table = {.alignments = buffer_text(&alignments)};
    columns_add_all(&table,
                    (const char *[]){"rank", "file", "hash", "name", "version", "mean",
                                     "95% interval", "matches", "wins", "faults",
                                     tally->has_missed_turns ? "missed turns" : NULL, NULL});
    for (size_t i = 0; i < map_column_count(tally); i++) {
        columns_add(&table, "%s", tally->maps.items[i].name);
    }
    for (size_t i = 0, rank = 0; i < played; i++) {
        rank = next_rank(tally, i, rank);
        add_row(tally, &table, &tally->standings[i], rank);
    }
    columns_finish(&table, text);
    buffer_free(&alignments);
    if (json_object_size(tally->disqualified)) {
        add_disqualified_table(tally, text);
    }
}

static json_t *maps_to_json(const tally_t *tally, const standing_t *standing)
{
    json_t *maps = json_array();
    for (const tallied_map_t *map = tally->maps.items; map < tally->maps.items + tally->maps.count;
         map++) {
        map_score_t on_map = map->scores[standing->number];
        json_t *mean =
            on_map.matches ? json_real((double)on_map.score / (double)on_map.matches) : json_null();
        json_array_append_new(maps,
                              json_pack("{so ss so sI}", "name",
                                        json_from_text(bytes_of_text(map->name)), "hash", map->hash,
                                        "mean", mean, "matches", (json_int_t)on_map.matches));
    }
    return maps;
}

static json_t *row_to_json(const tally_t *tally, const standing_t *standing, size_t rank)
{
    double mean = mean_of(standing);
    json_t *interval = standing->seeds > 1 ? json_pack("[ff]", mean - margin_of(standing),
                                                       mean + margin_of(standing))
                                           : json_null();
    return json_pack("{sI sI ss ss ss ss sf so sI sI sI sI sI so}", "rank", (json_int_t)rank,
                     "entrant", (json_int_t)standing->number + 1, "file", standing->file, "hash",
                     standing->hash.text, "name", standing->declared.name, "version",
                     standing->declared.version, "mean", mean, "interval", interval, "seeds",
                     (json_int_t)standing->seeds, "matches", (json_int_t)standing->matches, "wins",
                     (json_int_t)standing->wins, "faults", (json_int_t)standing->faults,
                     "missed_turns", (json_int_t)standing->missed_turns, "maps",
                     maps_to_json(tally, standing));
}

json_t *tally_rows(tally_t *tally)
{
    json_t *rows = json_array();
    for (size_t i = 0, rank = 0, played = sort_standings(tally); i < played; i++) {
        rank = next_rank(tally, i, rank);
        json_array_append_new(rows, row_to_json(tally, &tally->standings[i], rank));
    }
    return rows;
}

json_t *tally_disqualified(const tally_t *tally)
{
    return tally->disqualified;
}

void tally_add_json(tally_t *tally, buffer_t *text)
{
    json_t *rows = tally_rows(tally);
    json_add_to_buffer(text, rows, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    buffer_add_byte(text, '\n');
    json_decref(rows);
}

void tally_add_csv(tally_t *tally, buffer_t *text)
{
    json_t *rows = tally_rows(tally);
    csv_add_standings(text, rows, tally->disqualified);
    json_decref(rows);
}

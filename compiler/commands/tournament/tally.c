#include "commands/tournament/tally.h"

#include <inttypes.h>
#include <math.h>

#include "base/columns.h"

enum { SHORT_HASH = 8 };

typedef struct {
    char *file; /* NULL until it is introduced */
    digest_hex_t hash;
    seat_result_t declared;
    uint32_t number;
    uint64_t wins;
    uint64_t faults;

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

struct tally {
    standing_t *standings;
    uint32_t count;
};

placing_t placing_of(const match_record_t *match, size_t seat)
{
    const seat_result_t *result = &match->results[seat];
    return (placing_t){.entrant = match->entrant_numbers[seat],
                       .score = result->score,
                       .has_won = result->rank == 1,
                       .is_at_fault = seat_is_at_fault(result)};
}

tally_t *tally_new(uint32_t entrant_count)
{
    tally_t *tally = alloc_zeroed(1, sizeof *tally);
    *tally = (tally_t){alloc_zeroed(entrant_count, sizeof *tally->standings), entrant_count};
    return tally;
}

void tally_free(tally_t *tally)
{
    for (size_t i = 0; tally && i < tally->count; i++) {
        free(tally->standings[i].file);
    }
    free(tally ? tally->standings : NULL);
    free(tally);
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
    return true;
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

/* Puts the best first, and returns how many have played. */
static size_t sort_standings(tally_t *tally)
{
    size_t played = 0;
    for (size_t i = 0; i < tally->count; i++) {
        close_seed(&tally->standings[i]);
        played += tally->standings[i].seeds > 0;
    }
    qsort(tally->standings, tally->count, sizeof *tally->standings, compare_standings);
    return played;
}

/* Equal means share a rank. */
static size_t next_rank(const tally_t *tally, size_t index, size_t previous_rank)
{
    const standing_t *standing = &tally->standings[index];
    return index && mean_of(standing) == mean_of(standing - 1) ? previous_rank : index + 1;
}

static void add_row(columns_t *table, const standing_t *standing, size_t rank)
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
}

void tally_add_table(tally_t *tally, buffer_t *text)
{
    columns_t table = {.alignments = "rllllrrrrr"};
    columns_add_all(&table, (const char *[]){"rank", "file", "hash", "name", "version", "mean",
                                             "95% interval", "matches", "wins", "faults", NULL});
    for (size_t i = 0, rank = 0, played = sort_standings(tally); i < played; i++) {
        rank = next_rank(tally, i, rank);
        add_row(&table, &tally->standings[i], rank);
    }
    columns_finish(&table, text);
}

static json_t *row_to_json(const standing_t *standing, size_t rank)
{
    double mean = mean_of(standing);
    json_t *interval = standing->seeds > 1 ? json_pack("[ff]", mean - margin_of(standing),
                                                       mean + margin_of(standing))
                                           : json_null();
    return json_pack("{sI ss ss ss ss sf so sI sI sI sI}", "rank", (json_int_t)rank, "file",
                     standing->file, "hash", standing->hash.text, "name", standing->declared.name,
                     "version", standing->declared.version, "mean", mean, "interval", interval,
                     "seeds", (json_int_t)standing->seeds, "matches", (json_int_t)standing->matches,
                     "wins", (json_int_t)standing->wins, "faults", (json_int_t)standing->faults);
}

void tally_add_json(tally_t *tally, buffer_t *text)
{
    json_t *rows = json_array();
    for (size_t i = 0, rank = 0, played = sort_standings(tally); i < played; i++) {
        rank = next_rank(tally, i, rank);
        json_array_append_new(rows, row_to_json(&tally->standings[i], rank));
    }
    json_add_to_buffer(text, rows, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    buffer_add_byte(text, '\n');
    json_decref(rows);
}

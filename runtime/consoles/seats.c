#include "consoles/seats.h"

#include <inttypes.h>

#include "base/columns.h"
#include "base/text.h"

#define BLAMELESS SEAT_PLAYING " " SEAT_RESIGNED " " SEAT_SHUT_DOWN " " SEAT_CANCELLED
#define FAULTS SEAT_REJECTED " " SEAT_TRAPPED " " SEAT_EXHAUSTED " " SEAT_MALFORMED

bool seat_is_at_fault(const seat_result_t *result)
{
    return text_lists_word(FAULTS, result->status);
}

bool seat_status_is_known(const seat_result_t *result)
{
    return text_lists_word(BLAMELESS " " FAULTS, result->status);
}

void seat_add_remarks(buffer_t *text, const seat_result_t *result)
{
    buffer_add_text(text, result->reason);
    if (result->missed_turns) {
        buffer_format(text, "%swrote no move on %" PRIu64 " turn%s", *result->reason ? "; " : "",
                      result->missed_turns, result->missed_turns == 1 ? "" : "s");
    }
}

void seats_add_table(buffer_t *text, const seat_result_t *results, size_t count)
{
    columns_t table = {.alignments = "rrllrlrl"};
    columns_add_all(&table, (const char *[]){"rank", "seat", "name", "version", "score", "status",
                                             "fuel", "", NULL});
    for (uint32_t rank = 1; rank <= count; rank++) {
        for (size_t seat = 0; seat < count; seat++) {
            const seat_result_t *result = &results[seat];
            if (result->rank == rank) {
                columns_add(&table, "%" PRIu32, rank);
                columns_add(&table, "%zu", seat + 1);
                columns_add_all(&table, (const char *[]){result->name, result->version, NULL});
                columns_add(&table, "%" PRIu32, result->score);
                columns_add(&table, "%s", result->status);
                columns_add(&table, "%" PRIu64, result->fuel);
                buffer_t remarks = {0};
                seat_add_remarks(&remarks, result);
                columns_add(&table, "%s", buffer_text(&remarks));
                buffer_free(&remarks);
            }
        }
    }
    columns_finish(&table, text);
}

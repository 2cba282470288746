#include "commands/test/lcov.h"

#include <inttypes.h>

#include "base/text.h"

static int compare(uint32_t left, uint32_t right)
{
    return (left > right) - (left < right);
}

/* What makes two hits part of one record. */
static int by_record(const hit_t *left, const hit_t *right)
{
    int order = compare(left->file, right->file);
    order = order ? order : compare(left->kind, right->kind);
    order = order                        ? order
            : left->kind == HIT_FUNCTION ? compare(left->function, right->function)
                                         : compare(left->line, right->line);
    order = order || left->kind != HIT_BRANCH ? order : compare(left->holder, right->holder);
    return order ? order : compare(left->way, right->way);
}

static int by_holder(const void *left, const void *right)
{
    int order = by_record(left, right);
    return order ? order : compare(((const hit_t *)left)->holder, ((const hit_t *)right)->holder);
}

static hit_t take_record(const hit_t **next, const hit_t *end)
{
    hit_t record = **next;
    record.count = 0;
    uint64_t most = 0;
    for (const hit_t *first = *next; *next < end && !by_record(first, *next); ++*next) {
        const hit_t *hit = *next;
        most = hit > first && hit[-1].holder == hit->holder ? most : 0;
        record.count += hit->count > most ? hit->count - most : 0;
        most = hit->count > most ? hit->count : most;
        record.line = hit->line < record.line ? hit->line : record.line;
    }
    return record;
}

static void add_record(const lcov_t *report, hit_t record, buffer_t *text)
{
    if (record.kind == HIT_LINE) {
        buffer_format(text, "DA:%u,%" PRIu64 "\n", record.line, record.count);
    } else if (record.kind == HIT_BRANCH) {
        buffer_format(text, "BRDA:%u,%u,%u,", record.line, record.holder, record.way);
        buffer_format(text, record.is_unreached ? "-\n" : "%" PRIu64 "\n", record.count);
    } else {
        buffer_t name = {0};
        text_add_escaped(&name, report->names.names.items[record.function]);
        for (size_t i = 0; i < name.size; i++) {
            name.data[i] = name.data[i] == ',' ? ';' : name.data[i]; /* a comma would end it */
        }
        buffer_format(text, "FN:%u,%s\nFNDA:%" PRIu64 ",%s\n", record.line, buffer_text(&name),
                      record.count, buffer_text(&name));
        buffer_free(&name);
    }
}

void lcov_write(lcov_t *report, buffer_t *text)
{
    static const char *const prefixes[HIT_KIND_COUNT] = {"FN", "L", "BR"};
    if (!report->hits.count) {
        return;
    }
    qsort(report->hits.items, report->hits.count, sizeof(hit_t), by_holder);
    const hit_t *end = report->hits.items + report->hits.count;
    for (const hit_t *next = report->hits.items; next < end;) {
        uint32_t file = next->file;
        buffer_add_text(text, "TN:\nSF:");
        text_add_escaped(text, report->names.names.items[file]);
        buffer_add_text(text, "\n");
        for (hit_kind_t kind = 0; kind < HIT_KIND_COUNT; kind++) {
            coverage_tally_t tally = {0};
            for (; next < end && next->file == file && next->kind == kind; tally.found++) {
                hit_t record = take_record(&next, end);
                add_record(report, record, text);
                tally.hit += record.count != 0;
            }
            buffer_format(text, "%sF:%" PRIu64 "\n%sH:%" PRIu64 "\n", prefixes[kind], tally.found,
                          prefixes[kind], tally.hit);
            report->tallies[kind].found += tally.found;
            report->tallies[kind].hit += tally.hit;
        }
        buffer_add_text(text, "end_of_record\n");
    }
}

void lcov_free(lcov_t *report)
{
    name_set_free(&report->names);
    free(report->hits.items);
}

#include "commands/test/counts.h"

#include "base/os_files.h"
#include "generate/debug/counters.h"
#include "generate/features/simplify.h"

void counts_add_file(counts_t *counts, const char *path)
{
    buffer_t file = {0};
    problem_t ignored;
    size_t count =
        os_read_file(path, INT32_MAX, &file, &ignored) ? file.size / sizeof(uint64_t) : 0;
    if (count && !counts->items) {
        *counts = (counts_t){alloc_zeroed(count, sizeof(uint64_t)), count};
    }
    for (size_t i = 0; i < count && i < counts->count; i++) {
        counts->items[i] += load_u64(file.data + i * sizeof(uint64_t));
    }
    buffer_free(&file);
}

static void tally_function(const counts_t *counts, const code_t *code, uint32_t *next,
                           coverage_tally_t *tally)
{
    tally->found++;
    tally->hit += counts_at(counts, *next) != 0;
    counted_t *counted = counters_assign(code, next);
    for (size_t i = 0; i < code->instructions.count; i++) {
        tally->found += counted[i].begins_block;
        tally->hit += counted[i].begins_block && counts_at(counts, counted[i].block);
    }
    free(counted);
}

coverage_tally_t counts_tally(const counts_t *counts, const design_t *design)
{
    coverage_tally_t tally = {0};
    uint32_t next = 0;
    code_t code = {0};
    for (size_t guest = 0; guest < design->guests.count; guest++) {
        const program_t *program = &design->guests.items[guest].program;
        for (size_t i = 0; i < program->functions.count; i++) {
            const program_function_t *function = &program->functions.items[i];
            if (!function->host.member) {
                decode_simplified(&code, program, (uint32_t)i);
                tally_function(counts, &code, &next, &tally);
            }
        }
    }
    code_free(&code);
    return tally;
}

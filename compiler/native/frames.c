#include "native/frames.h"

#include "base/text.h"
#include "generate/parts.h"
#include "machine/abi.h"

/* One step of recursion has the function's own frames and one helper's, for a call through a table
 * or a tail call. The last eighth is for arguments, and for all the calls that cannot recurse. */
enum {
    FUNCTION_BYTES_PER_WEIGHT = GUEST_STACK_PER_WEIGHT * 5 / 8,
    HELPER_BYTES = GUEST_STACK_PER_WEIGHT * 2 / 8 * GUEST_CALL_WEIGHT,
};

bool frames_matter(const plan_t *plan, const unit_plan_t *unit)
{
    for (size_t i = 0; i < unit->functions.count; i++) {
        if (plan->functions[unit->functions.items[i]].needs_depth) {
            return true;
        }
    }
    return false;
}

/* A row is PLACE:NAME, its bytes and a remark, between tabs. A part or a clone of a function has
 * the function's name, a dot and more. */
static bool take_row(bytes_t row, bytes_t *name, uint64_t *size)
{
    bytes_t rest;
    bytes_t unused;
    if (!text_split(row, '\t', name, &rest) || !text_split(rest, '\t', &rest, &unused)) {
        return false;
    }
    while (text_split(*name, ':', &unused, name)) {
    }
    text_split(*name, '.', name, &unused);
    return text_to_u64(rest, size);
}

/* A function is [PREFIX_]f_NUMBER or [PREFIX_]b_NUMBER; see generate/c_calls.h. */
static bool names_function(bytes_t name, uint64_t *number)
{
    bytes_t letter = {0};
    while (text_split(name, '_', &letter, &name)) {
    }
    return (bytes_equal_text(letter, "f") || bytes_equal_text(letter, "b")) &&
           text_to_u64(name, number);
}

/* With -g, clang reports a function by the cart's name for it. */
static bool names_source_function(const plan_t *plan, bytes_t name, uint64_t *number)
{
    const source_terms_t *terms = plan_source_terms(plan);
    uint32_t symbol = terms ? name_set_find(&terms->symbols, name) : NO_INDEX;
    if (symbol != NO_INDEX) {
        *number = terms->symbol_owners.items[symbol];
    }
    return symbol != NO_INDEX;
}

static bool names_helper(bytes_t name)
{
    bytes_t rest;
    return text_split(name, '_', &name, &rest) &&
           (bytes_equal_text(name, "call") || bytes_equal_text(name, "resume"));
}

bool frames_fit(const plan_t *plan, bytes_t report)
{
    size_t count = plan->program->functions.count;
    uint64_t *totals = alloc_zeroed(count, sizeof *totals);
    uint64_t *largest_parts = alloc_zeroed(count, sizeof *largest_parts);
    bool fit = true;
    for (bytes_t row, name; fit && text_take_line(&report, &row);) {
        uint64_t size;
        uint64_t number;
        if (!take_row(row, &name, &size)) {
            continue;
        }
        bool is_known = names_source_function(plan, name, &number);
        if (!is_known && names_helper(name)) {
            fit = size <= HELPER_BYTES;
        } else if ((is_known || names_function(name, &number)) && number < count &&
                   plan->functions[number].may_recurse) {
            /* Only one part of a function runs at a time. */
            if (name.size > strlen(PART_PREFIX) &&
                !memcmp(name.data, PART_PREFIX, strlen(PART_PREFIX))) {
                size = size > largest_parts[number] ? size - largest_parts[number] : 0;
                largest_parts[number] += size;
            }
            totals[number] += size;
            fit = totals[number] <=
                  (uint64_t)plan->functions[number].weight * FUNCTION_BYTES_PER_WEIGHT;
        }
    }
    free(largest_parts);
    free(totals);
    return fit;
}

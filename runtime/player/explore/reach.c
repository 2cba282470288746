#include "player/explore/reach.h"

void reach_begin(reach_t *reach, const cart_t *cart)
{
    *reach = (reach_t){0};
    for (size_t i = 0; i < cart->guest_count; i++) {
        const guest_code_t *code = cart->guests[i].code;
        for (size_t j = 0; cart_first_with_code(cart, code) == i && j < code->counter_count; j++) {
            ARRAY_PUSH(&reach->never, &code->counters[j]);
        }
    }
    reach->count = reach->never.count;
    reach->counters = alloc_zeroed(reach->count, sizeof(uint64_t *));
    for (size_t i = 0; i < reach->count; i++) {
        reach->counters[i] = reach->never.items[i];
    }
    reach->on_path = alloc_zeroed(reach->count, 1);
    reach->ever = alloc_zeroed(reach->count, 1);
}

void reach_free(reach_t *reach)
{
    free(reach->counters);
    free(reach->on_path);
    free(reach->ever);
    free(reach->never.items);
    free(reach->open.items);
    free(reach->nearer.items);
}

/* Rather than a count. */
static bool is_closeness(uint64_t value)
{
    return value >= GUEST_CLOSENESS(UINT32_MAX, 0);
}

static size_t other_way(const open_branch_t *branch)
{
    return branch->closest & 1 ? branch->counter - 1 : branch->counter + 1;
}

void reach_gather(reach_t *reach)
{
    for (size_t i = 0; i < reach->count; i++) {
        reach->on_path[i] |= *reach->counters[i] != 0;
        *reach->counters[i] = 0;
    }
}

void reach_return(reach_t *reach, const uint8_t *on_path)
{
    for (size_t i = 0; i < reach->count; i++) {
        reach->on_path[i] = on_path ? on_path[i] : 0;
        *reach->counters[i] = 0;
    }
}

bool reach_is_new(reach_t *reach)
{
    uint64_t any = 0;
    for (size_t i = 0; i < reach->never.count; i++) {
        any |= *reach->never.items[i];
    }
    if (!any) {
        return false;
    }
    for (size_t i = 0; i < reach->count; i++) {
        if (!reach->ever[i] && is_closeness(*reach->counters[i])) {
            ARRAY_PUSH(&reach->open, (open_branch_t){i, *reach->counters[i]});
        }
    }
    reach_gather(reach);
    reach->never.count = 0;
    for (size_t i = 0; i < reach->count; i++) {
        reach->ever[i] |= reach->on_path[i];
        if (!reach->ever[i]) {
            reach->never.items[reach->never.count++] = reach->counters[i];
        }
    }
    for (size_t i = reach->open.count; i--;) {
        if (reach->ever[other_way(&reach->open.items[i])]) {
            reach->open.items[i] = reach->open.items[--reach->open.count];
        }
    }
    return true;
}

bool reach_is_open(const reach_t *reach, size_t counter)
{
    for (size_t i = 0; i < reach->open.count; i++) {
        if (reach->open.items[i].counter == counter) {
            return true;
        }
    }
    return false;
}

void reach_find_nearer(reach_t *reach)
{
    reach->nearer.count = 0;
    for (size_t i = 0; i < reach->open.count; i++) {
        open_branch_t *branch = &reach->open.items[i];
        if (*reach->counters[branch->counter] > branch->closest) {
            branch->closest = *reach->counters[branch->counter];
            ARRAY_PUSH(&reach->nearer, (uint32_t)branch->counter);
        }
    }
}

static uint64_t times_run(const reach_t *reach, size_t counter)
{
    return is_closeness(*reach->counters[counter]) ? 0 : *reach->counters[counter];
}

/* The blocks of one loop differ by a little, depending on what came before and where it was cut. */
size_t reach_busiest(const reach_t *reach)
{
    uint64_t most = 0;
    for (size_t i = 0; i < reach->count; i++) {
        most = times_run(reach, i) > most ? times_run(reach, i) : most;
    }
    size_t first = 0;
    while (first < reach->count && times_run(reach, first) < most - most / 8) {
        first++;
    }
    return first;
}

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
    reach_gather(reach);
    reach->never.count = 0;
    for (size_t i = 0; i < reach->count; i++) {
        reach->ever[i] |= reach->on_path[i];
        if (!reach->ever[i]) {
            reach->never.items[reach->never.count++] = reach->counters[i];
        }
    }
    return true;
}

/* The blocks of one loop differ by a little, depending on what came before and where it was cut. */
size_t reach_busiest(const reach_t *reach)
{
    uint64_t most = 0;
    for (size_t i = 0; i < reach->count; i++) {
        most = *reach->counters[i] > most ? *reach->counters[i] : most;
    }
    size_t first = 0;
    while (first < reach->count && *reach->counters[first] < most - most / 8) {
        first++;
    }
    return first;
}

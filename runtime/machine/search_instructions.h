/* What the search build of `cartc explore` adds to machine/instructions.h. It has to be fast, so
 * its counts may be a little off at a trap. */
#pragma once

#define COUNT_ROUGHLY(counter) (counters[counter]++)
#define NOTE_PLACE(number) (CORE->place = (number))

/* Every panic ends in the same helpers, so those note the place of the call into them. */
#define SEARCH_ENTER(is_panic)                              \
    const u32 callers_place = (is_panic) ? CORE->place : 0; \
    u32 gap, aside_u32;                                     \
    u64 aside_u64;                                          \
    f32 aside_f32;                                          \
    f64 aside_f64

/* The *gap* of a branch is how far apart the two values were that it compared. Each of its two
 * counters holds the least gap with which it has gone that way; see GUEST_CLOSENESS. */
#define PUT_ASIDE(type, value) (aside_##type = (value))
#define TAKE_BACK(type) aside_##type
#define MEASURE_GAP(type, other, value) (gap = GAP_##type((value) - (other)), value)
#define GAP_u32(difference) ((s32)(difference) < 0 ? -(difference) : (difference))
#define GAP_u64(difference) GAP_u32((u32)(difference))
#define GAP_f32(difference) (REINTERPRET(f32, u32, __builtin_fabsf(difference)) >> 19)
#define GAP_f64(difference) GAP_f32((f32)(difference))

#define NOTE_WAY(first, way)                                             \
    if (RARELY(GUEST_CLOSENESS(gap, way) > counters[(first) + (way)])) { \
        counters[(first) + (way)] = GUEST_CLOSENESS(gap, way);           \
    }
#define NOTE_CHOICE(first, result, condition) \
    result = (condition);                     \
    if (result) {                             \
        NOTE_WAY(first, 0)                    \
    } else {                                  \
        NOTE_WAY(first, 1)                    \
    }

/* What generated guest code is written in. It takes the place of wasm2c's own runtime header, and
 * no hand-written file includes it. An operand is always a plain variable, so a macro may name it
 * twice; these are macros because compilers stop inlining into very large functions. */
#pragma once

#include "machine/abi.h"

typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16;
typedef int16_t s16;
typedef uint32_t u32;
typedef int32_t s32;
typedef uint64_t u64;
typedef int64_t s64;
typedef float f32;
typedef double f64;

/* Every function's first parameters. `depth` is what is left of GUEST_DEPTH_LIMIT. */
#define CONTEXT u8 *const base, s32 depth
#define CORE ((guest_core_t *)base - 1)
#define SHARED __attribute__((visibility("hidden")))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define TRAP_IF(condition, kind) (RARELY(condition) ? guest_trap(kind) : (void)0)
#define UNREACHABLE guest_trap(TRAP_UNREACHABLE)
#define INFINITY __builtin_inff()

#define DESCEND(weight) TRAP_IF((depth -= (weight)) < 0, TRAP_CALL_DEPTH)
#define NAME_FUNCTION(number) (CORE->function = (number))

#if IS_TRACED
#include "machine/traced_instructions.h"
#else
#define TRACE_LEAVE()
#define TRACE_ACCESS(start, count)
#define TRACE_OTHER_MEMORY(number)
#define CHECK_STORE(start, count)
#endif

/* Fuel is kept in a variable, and put back around calls. */
#if IS_METERED
#define FUNC_PROLOGUE s64 fuel = CORE->fuel
#define FUNC_EPILOGUE \
    SAVE_FUEL();      \
    TRACE_LEAVE()
#define SAVE_FUEL() (CORE->fuel = fuel)
#define RELOAD_FUEL() (fuel = CORE->fuel)
#define CHARGE(cost) TRAP_IF((fuel -= (s64)(cost)) < 0, TRAP_OUT_OF_FUEL)
#define CHARGE_HOST_CALL(bytes)                                                               \
    TRAP_IF((CORE->fuel -= (s64)(GUEST_HOST_CALL_FUEL + (bytes) / GUEST_BYTES_PER_FUEL)) < 0, \
            TRAP_OUT_OF_FUEL)
#else
#define FUNC_PROLOGUE
#define FUNC_EPILOGUE TRACE_LEAVE()
#define CHARGE(cost)
#define CHARGE_HOST_CALL(bytes)
#endif

#define ENTER_HOST() (CORE->in_host = true)
#define LEAVE_HOST() (CORE->in_host = false, TRAP_IF(CORE->interrupted, TRAP_INTERRUPTED))

/* An entry of a table, as calls use it. `body` differs for a function that makes tail calls. */
typedef struct {
    void (*code)(void);
    void (*body)(void);
    u32 type; /* 1 + its number; 0 for a null reference */
} callee_t;

/* Memory. An access that counts on a fault needs a version in web/instructions.h too. */

#define AT(type, pointer) \
    (((struct __attribute__((packed, may_alias)) { type value; } *)(pointer))->value)
#define PLACE(memory, offset, address) (base + (memory)*GUEST_MEMORY_STRIDE + (address) + (offset))
#define GLOBAL(type, slot) AT(type, (u64 *)CORE - 1 - (slot))
#define SET_GLOBAL(type, slot, value) (GLOBAL(type, slot) = (value))

/* A load that might trap has to happen even if its value turns out not to be needed. */
#define PIN_INTEGER(value) __asm__ volatile("" ::"r"(value))
#ifdef __x86_64__
#define FLOAT_REGISTER "x"
#elif defined __wasm__
#define FLOAT_REGISTER "r"
#else
#define FLOAT_REGISTER "w"
#endif
#define PIN_FLOAT(value) __asm__ volatile("" ::FLOAT_REGISTER(value))
#define PIN_NONE(value)

/* The optimiser must make this value here, and may assume nothing of it afterwards. */
#define ISOLATE_INTEGER(result, value) __asm__ volatile("" : "=r"(result) : "0"(value))
#define ISOLATE_FLOAT(result, value) __asm__ volatile("" : "=" FLOAT_REGISTER(result) : "0"(value))

#define LOAD(type, memory, offset, pin, result, address)   \
    TRACE_ACCESS((u64)(address) + (offset), sizeof(type)); \
    result = AT(type, PLACE(memory, offset, address));     \
    PIN_##pin(result)
/* The pin keeps the C compiler from joining them again. */
#define LOAD_IN_HALVES(type, memory, offset, pin, result, address)       \
    {                                                                    \
        TRACE_ACCESS((u64)(address) + (offset), sizeof(type));           \
        u32 low = AT(u32, PLACE(memory, offset, address));               \
        u32 high = AT(u32, PLACE(memory, offset, address) + sizeof low); \
        PIN_INTEGER(high);                                               \
        result = (type)high << 32 | low;                                 \
    }
#define STORE(type, memory, offset, address, value)        \
    CHECK_STORE((u64)(address) + (offset), sizeof(type));  \
    TRACE_ACCESS((u64)(address) + (offset), sizeof(type)); \
    AT(type, PLACE(memory, offset, address)) = (type)(value)

/* Stores in a loop that never ends have to happen too, since one of them may trap. */
#define KEEP_STORES() __asm__ volatile("" ::"m"(*(const u8(*)[GUEST_MEMORY_STRIDE])base))

#define MEMORY_SIZE(memory) ((u32)(CORE->memories[memory].size / GUEST_PAGE_SIZE))
#define REQUIRE_RANGE(memory, start, count) \
    TRACE_ACCESS(start, count);             \
    TRAP_IF((u64)(start) + (count) > CORE->memories[memory].size, TRAP_MEMORY_BOUNDS)
#define MEMORY_FILL(memory, to, byte, count) \
    CHECK_STORE(to, count);                  \
    REQUIRE_RANGE(memory, to, count);        \
    CHARGE((count) / GUEST_BYTES_PER_FUEL);  \
    __builtin_memset(PLACE(memory, 0, to), (u8)(byte), count)
#define MEMORY_COPY(memory, to, from, count)                     \
    CHECK_STORE(to, count);                                      \
    REQUIRE_RANGE(memory, (to) > (from) ? (to) : (from), count); \
    CHARGE((count) / GUEST_BYTES_PER_FUEL);                      \
    __builtin_memmove(PLACE(memory, 0, to), PLACE(memory, 0, from), count)
#define MEMORY_TRANSFER(memory, source, to, from, count) \
    REQUIRE_RANGE(memory, to, count);                    \
    TRACE_OTHER_MEMORY((source) + 1);                    \
    REQUIRE_RANGE(source, from, count);                  \
    CHARGE((count) / GUEST_BYTES_PER_FUEL);              \
    __builtin_memmove(PLACE(memory, 0, to), PLACE(source, 0, from), count)

/* Counted loops. `trips` becomes 0 if the loop would wrap round, leave memory or run out of fuel.
 */

#define DECLARE_STREAMS()                                  \
    s64 trips, trip;                                       \
    f32 disguised_zero = DISGUISED(-0.0f);                 \
    f32 disguised_nan_f32 = DISGUISED(__builtin_nanf("")); \
    f64 disguised_nan_f64 = DISGUISED(__builtin_nan(""));  \
    u8 *streams[24]
#define COUNT_TRIPS_TO(step, rising, limit) \
    (trips = ((limit) - (rising)) % (step) ? 0 : (s64)(((limit) - (rising)) / (step)) + 1)
#define COUNT_TRIPS_BELOW(step, rising, limit)   \
    (trips = (rising) >= (limit)             ? 1 \
             : (limit) > UINT32_MAX - (step) ? 0 \
                                             : (s64)(((limit) - (rising)-1) / (step)) + 2)
#define OPEN_STREAM(number, stride, memory, first_pages, offset, size, address)                    \
    {                                                                                              \
        s64 last = (address) + (trips - 1) * (stride);                                             \
        u64 end = ((stride) > 0 ? (u64)last : (address)) + (offset) + (size);                      \
        if (RARELY(((stride) < 0 && last < 0) || (end > (first_pages)*GUEST_PAGE_SIZE &&           \
                                                  end > MEMORY_SIZE(memory) * GUEST_PAGE_SIZE))) { \
            trips = 0;                                                                             \
        }                                                                                          \
        streams[number] = PLACE(memory, offset, address);                                          \
    }
#if IS_METERED
#define START_TRIPS(cost) \
    (trip = 0, RARELY(!trips || fuel < trips * (cost)) ? 0 : (fuel -= trips * (cost), 1))
#else
#define START_TRIPS(cost) (trip = 0, !RARELY(!trips))
#endif
#define NEXT_TRIP() (++trip != trips)
#define STREAM_LOAD(type, number, stride) AT(type, streams[number] + trip * (stride))
#define STREAM_STORE(type, number, stride, address, value) \
    (STREAM_LOAD(type, number, stride) = (type)(value))

#define REQUIRE_APART(one, stride, other, other_stride)                  \
    if (RARELY(streams[one] < streams[other] + trips * (other_stride) && \
               streams[other] < streams[one] + trips * (stride))) {      \
        trips = 0;                                                       \
    }
#define REQUIRE_FIRST_LOAD(type, number, value)                                           \
    if (RARELY(trips && __builtin_memcmp(&(__typeof__(value)){AT(type, streams[number])}, \
                                         &(value), sizeof(value)))) {                     \
        trips = 0;                                                                        \
    }

/* A trip without branches. `skipping` says to which meeting it is on its way, if any. */
#define BEGIN_SKIPPING(count)                     \
    ;                                             \
    bool is_active = true, skipping[count] = {0}; \
    u32 chosen_case
#define SKIP_IF(meeting, condition) \
    (skipping[meeting] |= is_active & !!(condition), is_active &= !(condition))
#define MEET(meeting) (is_active |= skipping[meeting], skipping[meeting] = false)
#define ALL_HAVE_MET() (is_active = true)
#define CHOOSE_CASE(index) (chosen_case = (index))
#define IS_CASE(index) (chosen_case == (index))
#define NOTE_MADE(position, value) const u32 made_##position = (value)
#define MADE(position) made_##position
#define UNLESS_SKIPPED(new, old) ((old) ^ (((new) ^ (old)) & -(u32)is_active))
#define SKIPPABLE_STORE(type, number, stride, address, value) \
    STREAM_STORE(type, number, stride, address,               \
                 UNLESS_SKIPPED(value, STREAM_LOAD(type, number, stride)))

/* The parts of a large function. `way` is how the latest was left. */

#define PART_CONTEXT CONTEXT, u64 *const kept
#define DECLARE_KEPT(count) \
    u64 kept[count] = {0};  \
    u32 way
#define KEPT(type, place) AT(type, kept + (place))
#define KEEP(type, place, value) (KEPT(type, place) = (value))
#define BEGIN_PART(number) u32 way = (number)
#define CALL_PART(name) (way = name(base, depth, kept))
#define SET_WAY(number) (way = (number))
#define WAY() way
#define WAY_IS(number) (way == (number))

/* Coverage. A trap must find every count made that came before it, and none that comes after. */

#define COUNT(counter)                 \
    __asm__ volatile("" ::: "memory"); \
    counters[counter]++;               \
    __asm__ volatile("" ::: "memory")
#define COUNT_CHOICE(first, result, condition) \
    COUNT((first) + !(condition));             \
    result = (condition)
#define COUNT_CASE(first, last, result, index)              \
    COUNT((first) + ((index) < (last) ? (index) : (last))); \
    result = (index)

/* Tables. */

#define TABLE_SIZE(table) (CORE->tables[table].size)
#define TABLE_ITEM(table, kind, index) \
    (*(TRAP_IF((index) >= TABLE_SIZE(table), kind), &CORE->tables[table].items[index]))
#define TABLE_GET(table, index) TABLE_ITEM(table, TRAP_TABLE_BOUNDS, index)
#define TABLE_SET(table, index, value) (TABLE_GET(table, index) = (value))

/* Integers. */

#define CLZ32(x) ((x) ? (u32)__builtin_clz(x) : 32)
#define CLZ64(x) ((x) ? (u64)__builtin_clzll(x) : 64)
#define CTZ32(x) ((x) ? (u32)__builtin_ctz(x) : 32)
#define CTZ64(x) ((x) ? (u64)__builtin_ctzll(x) : 64)
#define POPCNT32(x) __builtin_popcount(x)
#define POPCNT64(x) __builtin_popcountll(x)
#define ROTL32(x, n) ((x) << ((n)&31) | (x) >> (-(n)&31))
#define ROTL64(x, n) ((x) << ((n)&63) | (x) >> (-(n)&63))
#define ROTR32(x, n) ((x) >> ((n)&31) | (x) << (-(n)&31))
#define ROTR64(x, n) ((x) >> ((n)&63) | (x) << (-(n)&63))

#define REQUIRE_DIVISOR(y) TRAP_IF(!(y), TRAP_DIVIDE_BY_ZERO)
#define DIV_U(x, y) (REQUIRE_DIVISOR(y), (x) / (y))
#define REM_U(x, y) (REQUIRE_DIVISOR(y), (x) % (y))
#define DIV_S(type, least, x, y)                                                                  \
    (REQUIRE_DIVISOR(y), TRAP_IF((type)(y) == -1 && (type)(x) == (least), TRAP_INTEGER_OVERFLOW), \
     (type)(x) / (type)(y))
#define REM_S(type, x, y) (REQUIRE_DIVISOR(y), RARELY((type)(y) == -1) ? 0 : (type)(x) % (type)(y))
#define DIV_S32(x, y) DIV_S(s32, INT32_MIN, x, y)
#define DIV_S64(x, y) DIV_S(s64, INT64_MIN, x, y)
#define REM_S32(x, y) REM_S(s32, x, y)
#define REM_S64(x, y) REM_S(s64, x, y)

/* Floats. Arithmetic may make any NaN; CANONICAL follows it wherever the bits could show. */

#define REINTERPRET(from, to, x) \
    ((union {                    \
         from given;             \
         to taken;               \
     }){x}                       \
         .taken)
#define f32_reinterpret_i32(bits) REINTERPRET(u32, f32, bits)
#define f64_reinterpret_i64(bits) REINTERPRET(u64, f64, bits)

/* To an optimiser one NaN is as good as another, so it must not see that these give a NaN. A
 * predicted branch adds no latency. Unless the NaN is isolated, gcc makes a select of it. */
#ifdef __clang__
#define MAKE_NAN(result) (result = DISGUISED((__typeof__(result))__builtin_nanf("")))
#else
#define MAKE_NAN(result) ISOLATE_FLOAT(result, (__typeof__(result))__builtin_nanf(""))
#endif
#define CANONICAL(result, x)  \
    result = (x);             \
    if (RARELY((x) != (x))) { \
        MAKE_NAN(result);     \
    }
#define CANONICAL_BY_SELECT(result, x) REPLACE_NAN(DISGUISED_NAN(x), result, x)
#define REPLACE_NAN(nan, result, x) (result = (x) != (x) ? (nan) : (x))
#define DISGUISED_NAN(x) _Generic(x, f32 : disguised_nan_f32, f64 : disguised_nan_f64)

/* For stores that wait to share one test. The same value may be given several times. */
#define HOLD_STORE(position, address, value)  \
    const u32 address_##position = (address); \
    __typeof__(value) held_##position = (value)
#define CANONICAL_TOGETHER(a, b, c, d)                                       \
    if (RARELY(__builtin_isunordered(a, b) | __builtin_isunordered(c, d))) { \
        __typeof__(a) nan;                                                   \
        MAKE_NAN(nan);                                                       \
        REPLACE_NANS(nan, a, b, c, d);                                       \
    }
#define CANONICAL_TOGETHER_BY_SELECT(a, ...) REPLACE_NANS(DISGUISED_NAN(a), a, __VA_ARGS__)
#define REPLACE_NANS(nan, a, b, c, d) \
    (REPLACE_NAN(nan, a, a), REPLACE_NAN(nan, b, b), REPLACE_NAN(nan, c, c), REPLACE_NAN(nan, d, d))

/* LLVM takes a choice between two floats that were just compared for a minimum or a maximum, and
 * then treats -0 and +0 as one value. So a comparison looks at its second operand in one of these
 * forms. The last two are the same as it, but the optimiser cannot know that. */
#define UNDISGUISED(x) (x)
#define DISGUISED(x)                                 \
    ({                                               \
        __typeof__(x) disguised = (x);               \
        __asm__("" : "+" FLOAT_REGISTER(disguised)); \
        disguised;                                   \
    })
#define DISGUISED_BY_SUM(x) ((x) + disguised_zero) /* slower, but it vectorises */

/* clang 23 takes 0 / x for a number when it knows that x is finite, even if x may be 0. */
#if __clang_major__ > 14
#define AS_DIVISOR(form, x) form(x)
#else
#define AS_DIVISOR(form, x) (x)
#endif

#define DIVIDE(form, x, y) ((x) / AS_DIVISOR(form, y))
#define COMPARE(relation, form, x, y) ((x)relation form(y))
/* These instructions give y if the two are equal or either is a NaN, just as the select does. */
#ifdef __x86_64__
#define CLAMP(instruction, x, y, picks_x)                        \
    ({                                                           \
        __typeof__(x) picked = (x);                              \
        __asm__(#instruction " %1, %0" : "+x"(picked) : "x"(y)); \
        picked;                                                  \
    })
#else
#define CLAMP(instruction, x, y, picks_x) ((picks_x) ? (x) : (y))
#endif
/* Of two zeros, -(-x - y) is negative if either is, and x + y only if both are. */
#define EXTREME(relation, of_zeros, form, x, y) \
    ({                                          \
        __typeof__(y) seen = form(y);           \
        (x) relation seen         ? (x)         \
        : seen relation(x)        ? (y)         \
        : (x) == seen && (x) != 0 ? (x)         \
                                  : (of_zeros); \
    })
#define MINIMUM(form, x, y) EXTREME(<, -(-(x) - (y)), form, x, y)
#define MAXIMUM(form, x, y) EXTREME(>, (x) + (y), form, x, y)

/* Whether a float truncates to a value of the type. Each bound is exact in the float's own type. */
#define FITS_s32(x) ((sizeof(x) == 4 ? (x) >= -0x1p31f : (x) > -2147483649.0) && (x) < 0x1p31f)
#define FITS_u32(x) ((x) > -1.0f && (x) < 0x1p32f)
#define FITS_s64(x) ((x) >= -0x1p63f && (x) < 0x1p63f)
#define FITS_u64(x) ((x) > -1.0f && (x) < 0x1p64f)
/* Tried first. A cart built without saturating conversions has just made the very same test, so the
 * C compiler can drop it. */
#define IS_SMALLER(x, bound) \
    (sizeof(x) == 4 ? __builtin_fabsf(x) < (bound) : __builtin_fabs(x) < (bound))
#define IS_NOT_NEGATIVE(x) COMPARE(>=, DISGUISED, x, (__typeof__(x))0)
#define PLAINLY_FITS_s32(x) IS_SMALLER(x, 0x1p31f)
#define PLAINLY_FITS_u32(x) ((x) < 0x1p32f && IS_NOT_NEGATIVE(x))
#define PLAINLY_FITS_s64(x) IS_SMALLER(x, 0x1p63f)
#define PLAINLY_FITS_u64(x) ((x) < 0x1p64f && IS_NOT_NEGATIVE(x))
#define OVERFLOWS(type, x) (RARELY(!PLAINLY_FITS_##type(x)) && !FITS_##type(x))
#define BEYOND_s32(x) ((x) < 0 ? INT32_MIN : (x) > 0 ? INT32_MAX : 0)
#define BEYOND_u32(x) ((x) > 0 ? UINT32_MAX : 0)
#define BEYOND_s64(x) ((x) < 0 ? INT64_MIN : (x) > 0 ? INT64_MAX : 0)
#define BEYOND_u64(x) ((x) > 0 ? UINT64_MAX : 0)
#define TRUNCATE(type, x)                                                                       \
    (TRAP_IF(OVERFLOWS(type, x), (x) != (x) ? TRAP_INVALID_CONVERSION : TRAP_INTEGER_OVERFLOW), \
     (type)(x))
#define SATURATE(type, x) (RARELY(!FITS_##type(x)) ? BEYOND_##type(x) : (type)(x))

/* JavaScript's ToInt32, for a console that links by name. Beyond 2^84, the low 32 bits are zero. */
static inline u32 wrap_to_i32(f64 x)
{
    return __builtin_fabs(x) < 0x1p84 ? (u32)(s64)(x - __builtin_trunc(x * 0x1p-32) * 0x1p32) : 0;
}

#ifdef __wasm__
#include "machine/web/instructions.h"
#endif

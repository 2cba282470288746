/* The rest of machine/instructions.h, for a guest that uses SIMD. It follows SIMDe's header. */
#pragma once

#include "machine/instructions.h"

#if SIMDE_VERSION_MAJOR == 0 && SIMDE_VERSION_MINOR * 100 + SIMDE_VERSION_MICRO < 802
#error "SIMD needs SIMDe 0.8.2 or later; earlier releases compute some results wrongly"
#endif

typedef simde_v128_t v128;
#define simde_wasm_const simde_wasm_i8x16_const

#define LANES(type, vector) (*(type __attribute__((vector_size(16), may_alias)) *)&(vector))

/* The bytes are read once and pinned, so that the load traps whichever lanes are used. */
#define LOAD_VECTOR(how, type, memory, offset, pin, result, address) \
    {                                                                \
        type bits;                                                   \
        LOAD(type, memory, offset, pin, bits, address);              \
        result = simde_wasm_##how(&bits);                            \
    }
#define LOAD_LANE(type, memory, offset, lane, pin, result, address, vector) \
    {                                                                       \
        type bits;                                                          \
        LOAD(type, memory, offset, pin, bits, address);                     \
        LANES(type, vector)[lane] = bits;                                   \
        result = vector;                                                    \
    }
#define STORE_LANE(type, memory, offset, lane, address, vector) \
    STORE(type, memory, offset, address, LANES(type, vector)[lane])

/* For what orders floats; see DISGUISED. */
#define ORDER_LANES(how, x, y) simde_wasm_##how(DISGUISED(x), DISGUISED(y))
#define DIVIDE_LANES(shape, x, y) simde_wasm_##shape##_div(x, AS_DIVISOR(DISGUISED, y))

/* SIMDe's own count on a subtraction, which may be optimised away, to keep a NaN a NaN. Taken both
 * ways round, the pseudo-minimum gives each of two zeros, and any NaN, once. */
#define MINIMUM_LANES(shape, x, y) \
    simde_wasm_v128_or(ORDER_LANES(shape##_pmin, x, y), ORDER_LANES(shape##_pmin, y, x))
#define MAXIMUM_LANES(shape, x, y) \
    simde_wasm_##shape##_neg(      \
        MINIMUM_LANES(shape, simde_wasm_##shape##_neg(x), simde_wasm_##shape##_neg(y)))

/* SIMDe's own is wrong from 2^31 up, where there is SSE. Such lanes are converted 2^31 lower. */
static inline v128 truncate_f32x4_to_unsigned(v128 x)
{
    v128 half = simde_wasm_f32x4_splat(0x1p31f);
    v128 is_high = simde_wasm_f32x4_ge(x, half);
    v128 lower = simde_wasm_f32x4_sub(x, simde_wasm_v128_and(is_high, half));
    v128 whole =
        simde_wasm_i32x4_max(simde_wasm_i32x4_trunc_sat_f32x4(lower), simde_wasm_i32x4_splat(0));
    return simde_wasm_v128_or(whole, simde_wasm_i32x4_shl(is_high, 31));
}

#define CANONICAL_f32x4(result, x)                                                       \
    result = simde_wasm_v128_bitselect(x, DISGUISED(simde_wasm_i32x4_splat(0x7FC00000)), \
                                       simde_wasm_f32x4_eq(x, x))
#define CANONICAL_f64x2(result, x)                                                               \
    result = simde_wasm_v128_bitselect(x, DISGUISED(simde_wasm_i64x2_splat(0x7FF8000000000000)), \
                                       simde_wasm_f64x2_eq(x, x))

/* The part of vector_instructions.h that each CPU spells in its own way.
 *
 * What is converted to an integer is DISGUISED. Otherwise the optimiser may work out a value that
 * is out of range by the rules of C, which are not the CPU's. */
#pragma once

#ifdef __x86_64__
#include <smmintrin.h>

#define SSE_s8(name) name##epi8
#define SSE_u8(name) name##epu8
#define SSE_s16(name) name##epi16
#define SSE_u16(name) name##epu16
#define SSE_s32(name) name##epi32
#define SSE_u32(name) name##epu32
#define SSE_f32(name) name##ps
#define SSE_f64(name) name##pd
#define PASTE_NOW(first, second) first##second
#define PASTE(first, second) PASTE_NOW(first, second)
#define ON_INTEGERS(name, type, x, y) ((v128)SSE_##type(name)((__m128i)(x), (__m128i)(y)))
#define ON_FLOATS(name, type, x, y) ((v128)SSE_##type(name)(AS(type, x), AS(type, y)))

#define LESSER_LANES(type, x, y) ON_INTEGERS(_mm_min_, type, x, y)
#define GREATER_LANES(type, x, y) ON_INTEGERS(_mm_max_, type, x, y)
#define ADD_SATURATED(type, x, y) ON_INTEGERS(_mm_adds_, type, x, y)
#define SUBTRACT_SATURATED(type, x, y) ON_INTEGERS(_mm_subs_, type, x, y)
#define AVERAGE_LANES(type, x, y) ON_INTEGERS(_mm_avg_, type, x, y)
#define NARROW_TO_SIGNED(type, x, y) ON_INTEGERS(_mm_packs_, type, x, y)
#define NARROW_TO_UNSIGNED(type, x, y) ON_INTEGERS(_mm_packus_, type, x, y)
#define WIDEN_LOW_HALF(type, bits, x) ((v128)PASTE(SSE_##type(_mm_cvt), _epi##bits)((__m128i)(x)))
#define DOT_PRODUCT(x, y) ON_INTEGERS(_mm_madd_, s16, x, y)
/* Only -1 times -1 overflows, and nothing else gives -1. */
#define MULTIPLY_FRACTIONS(x, y)                                     \
    ({                                                               \
        v128 product = ON_INTEGERS(_mm_mulhrs_, s16, x, y);          \
        product ^ LANEWISE(u16, ==, product, SPLAT(u16, INT16_MIN)); \
    })

/* An index with its top bit set gives zero. */
#define SWIZZLE(x, y) ON_INTEGERS(_mm_shuffle_, s8, x, ADD_SATURATED(u8, y, SPLAT(u8, 0x70)))
#define COUNT_LOW_BITS(x)                                                                        \
    ON_INTEGERS(_mm_shuffle_, s8, VECTOR_OF(u8, 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4), \
                (x)&SPLAT(u8, 15))
#define COUNT_BITS(x) LANEWISE(u8, +, COUNT_LOW_BITS(x), COUNT_LOW_BITS(SHIFT_LANES(u16, >>, x, 4)))
#define ANY_TRUE(x) !_mm_testz_si128((__m128i)(x), (__m128i)(x))
#define SIGN_BITS_8(x) _mm_movemask_epi8((__m128i)(x))
#define SIGN_BITS_16(x) SIGN_BITS_8(NARROW_TO_SIGNED(s16, x, ZEROS))
#define SIGN_BITS_32(x) _mm_movemask_ps(AS(f32, x))
#define SIGN_BITS_64(x) _mm_movemask_pd(AS(f64, x))

#define ROUND_LANES(how, type, x) ((v128)SSE_##type(_mm_round_)(AS(type, x), _MM_FROUND_TO_##how))
#define ROUND_UP(type, x) ROUND_LANES(POS_INF, type, x)
#define ROUND_DOWN(type, x) ROUND_LANES(NEG_INF, type, x)
#define ROUND_TO_ZERO(type, x) ROUND_LANES(ZERO, type, x)
#define ROUND_TO_EVEN(type, x) ROUND_LANES(NEAREST_INT, type, x)
#define SQUARE_ROOTS(type, x) ((v128)SSE_##type(_mm_sqrt_)(AS(type, x)))
#define PSEUDO_MINIMUM(type, x, y) ON_FLOATS(_mm_min_, type, DISGUISED(y), DISGUISED(x))
#define PSEUDO_MAXIMUM(type, x, y) ON_FLOATS(_mm_max_, type, DISGUISED(y), DISGUISED(x))

/* The CPU gives INT32_MIN for whatever is out of range. */
#define TRUNCATE_LANES(x) ((v128)_mm_cvttps_epi32(AS(f32, DISGUISED(x))))
#define AT_LEAST(bound, x) LANEWISE(f32, >=, x, SPLAT_FLOAT(32, bound))
#define SATURATE_LANES_TO_s32(x) \
    (TRUNCATE_LANES((x)&LANEWISE(f32, ==, x, x)) ^ AT_LEAST(0x1p31f, x))
/* Lanes from 2^31 up are converted that much lower. */
#define SATURATE_LANES_TO_u32(x)                                              \
    ({                                                                        \
        v128 is_high = AT_LEAST(0x1p31f, x);                                  \
        v128 lower = LANEWISE(f32, -, x, is_high & SPLAT_FLOAT(32, 0x1p31f)); \
        (TRUNCATE_LANES(lower) & AT_LEAST(0.0f, x)) | AT_LEAST(0x1p32f, x) |  \
            (is_high & SIGNS(f32));                                           \
    })

#elif defined __wasm__
#include <wasm_simd128.h>

#define WASM_s8(name) wasm_i8x16_##name
#define WASM_u8(name) wasm_u8x16_##name
#define WASM_s16(name) wasm_i16x8_##name
#define WASM_u16(name) wasm_u16x8_##name
#define WASM_s32(name) wasm_i32x4_##name
#define WASM_u32(name) wasm_u32x4_##name
#define WASM_f32(name) wasm_f32x4_##name
#define WASM_f64(name) wasm_f64x2_##name

#define LESSER_LANES(type, x, y) WASM_##type(min)(x, y)
#define GREATER_LANES(type, x, y) WASM_##type(max)(x, y)
#define ADD_SATURATED(type, x, y) WASM_##type(add_sat)(x, y)
#define SUBTRACT_SATURATED(type, x, y) WASM_##type(sub_sat)(x, y)
#define AVERAGE_LANES(type, x, y) WASM_##type(avgr)(x, y)
#define NARROW_s16(sign) wasm_##sign##8x16_narrow_i16x8
#define NARROW_s32(sign) wasm_##sign##16x8_narrow_i32x4
#define NARROW_TO_SIGNED(type, x, y) NARROW_##type(i)(x, y)
#define NARROW_TO_UNSIGNED(type, x, y) NARROW_##type(u)(x, y)
#define WIDEN_s8 wasm_i16x8_extend_low_i8x16
#define WIDEN_u8 wasm_u16x8_extend_low_u8x16
#define WIDEN_s16 wasm_i32x4_extend_low_i16x8
#define WIDEN_u16 wasm_u32x4_extend_low_u16x8
#define WIDEN_s32 wasm_i64x2_extend_low_i32x4
#define WIDEN_u32 wasm_u64x2_extend_low_u32x4
#define WIDEN_LOW_HALF(type, bits, x) WIDEN_##type(x)
#define DOT_PRODUCT(x, y) wasm_i32x4_dot_i16x8(x, y)
#define MULTIPLY_FRACTIONS(x, y) wasm_i16x8_q15mulr_sat(x, y)

#define SWIZZLE(x, y) wasm_i8x16_swizzle(x, y)
#define COUNT_BITS(x) wasm_i8x16_popcnt(x)
#define ANY_TRUE(x) wasm_v128_any_true(x)
#define SIGN_BITS_8(x) wasm_i8x16_bitmask(x)
#define SIGN_BITS_16(x) wasm_i16x8_bitmask(x)
#define SIGN_BITS_32(x) wasm_i32x4_bitmask(x)
#define SIGN_BITS_64(x) wasm_i64x2_bitmask(x)

#define ROUND_UP(type, x) WASM_##type(ceil)(x)
#define ROUND_DOWN(type, x) WASM_##type(floor)(x)
#define ROUND_TO_ZERO(type, x) WASM_##type(trunc)(x)
#define ROUND_TO_EVEN(type, x) WASM_##type(nearest)(x)
#define SQUARE_ROOTS(type, x) WASM_##type(sqrt)(x)
#define PSEUDO_MINIMUM(type, x, y) WASM_##type(pmin)(DISGUISED(x), DISGUISED(y))
#define PSEUDO_MAXIMUM(type, x, y) WASM_##type(pmax)(DISGUISED(x), DISGUISED(y))

#define SATURATE_LANES_TO_s32(x) wasm_i32x4_trunc_sat_f32x4(DISGUISED(x))
#define SATURATE_LANES_TO_u32(x) wasm_u32x4_trunc_sat_f32x4(DISGUISED(x))

#else
#include <arm_neon.h>

#define ON_ONE(name, type, x) ((v128)name##type(AS(type, x)))
#define ON_TWO(name, type, x, y) ((v128)name##type(AS(type, x), AS(type, y)))
#define ON_LOW(name, type, x) name##type(vget_low_##type(AS(type, x)))
#define NARROW(name, type, x, y) ((v128)name##high_##type(name##type(AS(type, x)), AS(type, y)))

#define LESSER_LANES(type, x, y) ON_TWO(vminq_, type, x, y)
#define GREATER_LANES(type, x, y) ON_TWO(vmaxq_, type, x, y)
#define ADD_SATURATED(type, x, y) ON_TWO(vqaddq_, type, x, y)
#define SUBTRACT_SATURATED(type, x, y) ON_TWO(vqsubq_, type, x, y)
#define AVERAGE_LANES(type, x, y) ON_TWO(vrhaddq_, type, x, y)
#define NARROW_TO_SIGNED(type, x, y) NARROW(vqmovn_, type, x, y)
#define NARROW_TO_UNSIGNED(type, x, y) NARROW(vqmovun_, type, x, y)
#define WIDEN_LOW_HALF(type, bits, x) ((v128)ON_LOW(vmovl_, type, x))
#define DOT_PRODUCT(x, y)                                      \
    ON_TWO(vpaddq_, u32, MULTIPLY_WIDENED(LOW, s16, 32, x, y), \
           MULTIPLY_WIDENED(HIGH, s16, 32, x, y))
#define MULTIPLY_FRACTIONS(x, y) ON_TWO(vqrdmulhq_, s16, x, y)

#define SWIZZLE(x, y) ON_TWO(vqtbl1q_, u8, x, y)
#define COUNT_BITS(x) ON_ONE(vcntq_, u8, x)
#define ANY_TRUE(x) !!vmaxvq_u32(AS(u32, x))
#define SUM_FOR_SIGNS(bits, x, ...) \
    vaddvq_u##bits(AS(u##bits, NEGATIVES(bits, x) & VECTOR_OF(u##bits, __VA_ARGS__)))
#define SIGN_BITS_8(x) \
    (SIGN_BITS_16(WIDEN(LOW, s8, 16, x)) | SIGN_BITS_16(WIDEN(HIGH, s8, 16, x)) << 8)
#define SIGN_BITS_16(x) SUM_FOR_SIGNS(16, x, 1, 2, 4, 8, 16, 32, 64, 128)
#define SIGN_BITS_32(x) SUM_FOR_SIGNS(32, x, 1, 2, 4, 8)
#define SIGN_BITS_64(x) SUM_FOR_SIGNS(64, x, 1, 2)

#define ROUND_UP(type, x) ON_ONE(vrndpq_, type, x)
#define ROUND_DOWN(type, x) ON_ONE(vrndmq_, type, x)
#define ROUND_TO_ZERO(type, x) ON_ONE(vrndq_, type, x)
#define ROUND_TO_EVEN(type, x) ON_ONE(vrndnq_, type, x)
#define SQUARE_ROOTS(type, x) ON_ONE(vsqrtq_, type, x)
#define PSEUDO_MINIMUM(type, x, y) SELECT_BITS(y, x, ORDER_LANES(type, <, y, x))
#define PSEUDO_MAXIMUM(type, x, y) SELECT_BITS(y, x, ORDER_LANES(type, <, x, y))

#define SATURATE_LANES_TO_s32(x) ON_ONE(vcvtq_s32_, f32, DISGUISED(x))
#define SATURATE_LANES_TO_u32(x) ON_ONE(vcvtq_u32_, f32, DISGUISED(x))
#endif

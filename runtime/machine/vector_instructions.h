/* The rest of machine/instructions.h, for a guest that uses SIMD. A macro's `type` is that of the
 * lanes, and `bits` is their width. What C has no operator for is in vector_cpus.h. */
#pragma once

#include "machine/instructions.h"

#define VECTOR(type) type __attribute__((vector_size(16)))
#define AS(type, x) ((VECTOR(type))(x))
typedef VECTOR(s32) v128;

#define VECTOR_OF(type, ...) ((v128)(VECTOR(type)){__VA_ARGS__})
#define ZEROS VECTOR_OF(u64, 0)

/* wasm2c is told that vectors are references, which it only passes around. */
typedef v128 wasm_rt_externref_t;
#define wasm_rt_externref_null_value ZEROS

#include "machine/vector_cpus.h"

/* Lanes. */

#define SPLAT(type, x) ((v128)(AS(type, ZEROS) | (type)(x)))
#define SPLAT_FLOAT(bits, x) SPLAT(u##bits, REINTERPRET(f##bits, u##bits, x))
#define EXTRACT_LANE(type, lane, x) AS(type, x)[lane]
#define REPLACE_LANE(type, lane, x, value) \
    ({                                     \
        VECTOR(type) lanes = AS(type, x);  \
        lanes[lane] = (type)(value);       \
        (v128) lanes;                      \
    })
#ifdef __clang__
#define PICK_BYTES(x, y, ...) ((v128)__builtin_shufflevector(AS(u8, x), AS(u8, y), __VA_ARGS__))
#else
#define PICK_BYTES(x, y, ...) \
    ((v128)__builtin_shuffle(AS(u8, x), AS(u8, y), (VECTOR(u8)){__VA_ARGS__}))
#endif
#define UNWRAP(...) __VA_ARGS__
#define SHUFFLE(picks, x, y) PICK_BYTES(x, y, UNWRAP picks)
#define LOW_HALF(x) (x)
#define HIGH_HALF(x) PICK_BYTES(x, x, 8, 9, 10, 11, 12, 13, 14, 15, 8, 9, 10, 11, 12, 13, 14, 15)

/* Memory. The bytes are read once and pinned, so that the load traps whichever lanes are used. */

#define LOAD_AND_MAKE(vector, type, memory, offset, pin, result, address) \
    {                                                                     \
        type loaded;                                                      \
        LOAD(type, memory, offset, pin, loaded, address);                 \
        result = vector;                                                  \
    }
#define LOAD_WIDENED(type, bits, ...) \
    LOAD_AND_MAKE(WIDEN(LOW, type, bits, VECTOR_OF(u64, loaded)), u64, __VA_ARGS__)
#define LOAD_SPLAT(type, ...) LOAD_AND_MAKE(SPLAT(type, loaded), type, __VA_ARGS__)
#define LOAD_FIRST_LANE(type, ...) LOAD_AND_MAKE(VECTOR_OF(type, loaded), type, __VA_ARGS__)
#define LOAD_LANE(type, memory, offset, lane, pin, result, address, x) \
    LOAD_AND_MAKE(REPLACE_LANE(type, lane, x, loaded), type, memory, offset, pin, result, address)
#define STORE_LANE(type, memory, offset, lane, address, x) \
    STORE(type, memory, offset, address, EXTRACT_LANE(type, lane, x))

/* Bits and integers. Whatever may overflow is done on unsigned lanes. */

#define LANEWISE(type, operation, x, y) ((v128)(AS(type, x) operation AS(type, y)))
#define AND_NOT(x, y) ((x) & ~(y))
#define SELECT_BITS(x, y, mask) (((x) & (mask)) | AND_NOT(y, mask))
#define ALL_TRUE(type, x) !ANY_TRUE(LANEWISE(type, ==, x, ZEROS))
#define SHIFT_LANES(type, operation, x, count) \
    ((v128)(AS(type, x) operation(s32)((count) % (8 * sizeof(type)))))
#define NEGATIVES(bits, x) LANEWISE(s##bits, <, x, ZEROS)
#define NEGATE_LANES(bits, x) LANEWISE(u##bits, -, ZEROS, x)
#define ABSOLUTE_LANES(bits, x) LANEWISE(u##bits, -, (x) ^ NEGATIVES(bits, x), NEGATIVES(bits, x))

/* Here `type` is that of the operands' lanes, and `bits` the width of the result's. */
#define WIDEN(half, type, bits, x) WIDEN_LOW_HALF(type, bits, half##_HALF(x))
#define MULTIPLY_WIDENED(half, type, bits, x, y) \
    LANEWISE(u##bits, *, WIDEN(half, type, bits, x), WIDEN(half, type, bits, y))
#define ADD_PAIRS(sign, bits, x)                                     \
    LANEWISE(u##bits, +, SHIFT_LANES(sign##bits, >>, x, (bits) / 2), \
             SHIFT_LANES(sign##bits, >>, SHIFT_LANES(u##bits, <<, x, (bits) / 2), (bits) / 2))

/* Floats. For what orders them, see DISGUISED. */

#define SIGNS(type) ((v128)-AS(type, ZEROS))
#define NEGATE_FLOATS(type, x) ((x) ^ SIGNS(type))
#define ABSOLUTE_FLOATS(type, x) AND_NOT(x, SIGNS(type))
#define ORDER_LANES(type, relation, x, y) LANEWISE(type, relation, DISGUISED(x), DISGUISED(y))
#define DIVIDE_LANES(type, x, y) LANEWISE(type, /, x, AS_DIVISOR(DISGUISED, y))

/* Taken both ways round, the pseudo-minimum gives each of two zeros, and any NaN, once. */
#define MINIMUM_LANES(type, x, y) (PSEUDO_MINIMUM(type, x, y) | PSEUDO_MINIMUM(type, y, x))
#define MAXIMUM_LANES(type, x, y) \
    NEGATE_FLOATS(type, MINIMUM_LANES(type, NEGATE_FLOATS(type, x), NEGATE_FLOATS(type, y)))

#define LANES_TO_f32(type, x) ((v128) __builtin_convertvector(AS(type, x), VECTOR(f32)))
#define LANES_TO_f64(type, x) VECTOR_OF(f64, AS(type, x)[0], AS(type, x)[1])
/* Some releases of gcc drop the rounding from a vector that is demoted and promoted again. */
#define DEMOTE_LANES(x) DISGUISED(VECTOR_OF(f32, AS(f64, x)[0], AS(f64, x)[1]))
#define SATURATE_f64_LANES(type, x) \
    VECTOR_OF(type, SATURATE(type, AS(f64, x)[0]), SATURATE(type, AS(f64, x)[1]))

#define CANONICAL_f32x4(result, x) \
    result = SELECT_BITS(x, DISGUISED(SPLAT(u32, 0x7FC00000)), LANEWISE(f32, ==, x, x))
#define CANONICAL_f64x2(result, x) \
    result = SELECT_BITS(x, DISGUISED(SPLAT(u64, 0x7FF8000000000000)), LANEWISE(f64, ==, x, x))

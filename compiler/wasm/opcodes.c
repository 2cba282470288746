#include "wasm/opcodes.h"

#include <stddef.h>

/* clang-format off */
#define PLAIN(in, out) {.takes = (in), .gives = (out)}
#define MACRO(in, out, name) {.takes = (in), .gives = (out), .macro = name "("}
#define TRAPS(in, out, name) {.takes = (in), .gives = (out), .macro = name "(", .nan = NAN_IGNORED, .may_trap = true}
#define FLOAT(in, out, role, text) {.takes = (in), .gives = (out), .macro = (text), .nan = (role)}
#define ORDER(t, out, role, text) {.takes = t t, .gives = (out), .macro = (text), .nan = (role), .orders_floats = true}
#define ACCESS(in, out, size, text, lanes) {.takes = (in), .gives = (out), .macro = (text), .access_size = (size), .lane_count = (lanes), .may_trap = true}
#define LOAD(out, size, type) ACCESS("i", out, size, "LOAD(" #type, 0)
#define STORE(in, size, type) ACCESS("i" in, "", size, "STORE(" #type, 0)
#define LOAD_VECTOR(size, type, how) ACCESS("i", "v", size, "LOAD_VECTOR(" #how ", " #type, 0)
#define LOAD_LANE(size, type) ACCESS("iv", "v", size, "LOAD_LANE(" #type, 16 / (size))
#define STORE_LANE(size, type) ACCESS("iv", "", size, "STORE_LANE(" #type, 16 / (size))
#define LANE(in, out, lanes) {.takes = (in), .gives = (out), .lane_count = (lanes)}
#define LANES_BY(text, in, from, to) {.takes = (in), .gives = "v", .macro = (text), .nan = (to) ? NAN_MADE : NAN_IGNORED, .takes_lanes = (from), .gives_lanes = (to)}
#define LANES(in, from, to) LANES_BY(NULL, in, from, to)
#define V1 PLAIN("v", "v")
#define V2 PLAIN("vv", "v")
#define SHIFT PLAIN("vi", "v")
#define TEST PLAIN("v", "i")
#define S(number) (OP_SIMD + (number))

/* i32 and i64 have the same run of operators, as do f32 and f64. */
#define INTEGER_OPERATORS(first, t, bits)                                                          \
    [first] = MACRO(t, t, "CLZ" bits), MACRO(t, t, "CTZ" bits), MACRO(t, t, "POPCNT" bits),        \
    [(first) + 3 ... (first) + 5] = PLAIN(t t, t),                                                 \
    TRAPS(t t, t, "DIV_S" bits), TRAPS(t t, t, "DIV_U"),                                           \
    TRAPS(t t, t, "REM_S" bits), TRAPS(t t, t, "REM_U"),                                           \
    [(first) + 10 ... (first) + 15] = PLAIN(t t, t),                                               \
    MACRO(t t, t, "ROTL" bits), MACRO(t t, t, "ROTR" bits)
#define FLOAT_OPERATORS(first, t, suffix)                                                          \
    [first] = FLOAT(t, t, NAN_PASSED, "__builtin_fabs" suffix "("), FLOAT(t, t, NAN_PASSED, NULL), \
    FLOAT(t, t, NAN_MADE, "__builtin_ceil" suffix "("),                                            \
    FLOAT(t, t, NAN_MADE, "__builtin_floor" suffix "("),                                           \
    FLOAT(t, t, NAN_MADE, "__builtin_trunc" suffix "("),                                           \
    FLOAT(t, t, NAN_MADE, "__builtin_rint" suffix "("),                                            \
    FLOAT(t, t, NAN_MADE, "__builtin_sqrt" suffix "("),                                            \
    [(first) + 7 ... (first) + 9] = FLOAT(t t, t, NAN_MADE, NULL),                                 \
    ORDER(t, t, NAN_MADE, "DIVIDE("),                                                              \
    ORDER(t, t, NAN_MADE, "MINIMUM("), ORDER(t, t, NAN_MADE, "MAXIMUM("),                          \
    MACRO(t t, t, "__builtin_copysign" suffix)
#define FLOAT_COMPARISONS(t)                                                                       \
    FLOAT(t t, "i", NAN_IGNORED, NULL), FLOAT(t t, "i", NAN_IGNORED, NULL),                        \
    ORDER(t, "i", NAN_IGNORED, "COMPARE(<, "), ORDER(t, "i", NAN_IGNORED, "COMPARE(>, "),          \
    ORDER(t, "i", NAN_IGNORED, "COMPARE(<=, "), ORDER(t, "i", NAN_IGNORED, "COMPARE(>=, ")
#define TRUNCATE(in, out, type) {.takes = (in), .gives = (out), .macro = "TRUNCATE(" #type, .nan = NAN_IGNORED, .may_trap = true}
#define SATURATE(in, out, type) FLOAT(in, out, NAN_IGNORED, "SATURATE(" #type)
#define REINTERPRET(in, out, from, to) {.takes = (in), .gives = (out), .macro = "REINTERPRET(" #from ", " #to}
#define COMPARE_LANES(t, how) LANES_BY("ORDER_LANES(" how, "vv", t, 0)
#define VECTOR_FLOAT_COMPARISONS(t, shape)                                                         \
    LANES("vv", t, 0), LANES("vv", t, 0), COMPARE_LANES(t, shape "_lt"),                           \
    COMPARE_LANES(t, shape "_gt"), COMPARE_LANES(t, shape "_le"), COMPARE_LANES(t, shape "_ge")
#define VECTOR_FLOAT_OPERATORS(first, t, shape)                                                    \
    [S(first)] = V1, V1, [S((first) + 3)] = LANES("v", t, t),                                      \
    [S((first) + 4) ... S((first) + 6)] = LANES("vv", t, t),                                       \
    LANES_BY("DIVIDE_LANES(" shape, "vv", t, t),                                                   \
    LANES_BY("MINIMUM_LANES(" shape, "vv", t, t), LANES_BY("MAXIMUM_LANES(" shape, "vv", t, t),    \
    FLOAT("vv", "v", NAN_BITS_SEEN, "ORDER_LANES(" shape "_pmin"),                                 \
    FLOAT("vv", "v", NAN_BITS_SEEN, "ORDER_LANES(" shape "_pmax")

static const opcode_t opcodes[OP_COUNT] = {
    [OP_NOP] = PLAIN("", ""),
    [0x28] = LOAD("i", 4, u32), LOAD("I", 8, u64), LOAD("f", 4, f32), LOAD("F", 8, f64),
    LOAD("i", 1, s8), LOAD("i", 1, u8), LOAD("i", 2, s16), LOAD("i", 2, u16),
    LOAD("I", 1, s8), LOAD("I", 1, u8), LOAD("I", 2, s16), LOAD("I", 2, u16),
    LOAD("I", 4, s32), LOAD("I", 4, u32),
    STORE("i", 4, u32), STORE("I", 8, u64), STORE("f", 4, f32), STORE("F", 8, f64),
    STORE("i", 1, u8), STORE("i", 2, u16), STORE("I", 1, u8), STORE("I", 2, u16), STORE("I", 4, u32),

    /* Comparisons. */
    [OP_I32_EQZ] = PLAIN("i", "i"), [0x46 ... 0x4F] = PLAIN("ii", "i"),
    [0x50] = PLAIN("I", "i"), [0x51 ... 0x5A] = PLAIN("II", "i"),
    [0x5B] = FLOAT_COMPARISONS("f"), FLOAT_COMPARISONS("F"),

    INTEGER_OPERATORS(0x67, "i", "32"), INTEGER_OPERATORS(0x79, "I", "64"),
    FLOAT_OPERATORS(0x8B, "f", "f"), FLOAT_OPERATORS(0x99, "F", ""),

    /* Conversions. */
    [0xA7] = PLAIN("I", "i"),
    TRUNCATE("f", "i", s32), TRUNCATE("f", "i", u32), TRUNCATE("F", "i", s32), TRUNCATE("F", "i", u32),
    PLAIN("i", "I"), PLAIN("i", "I"),
    TRUNCATE("f", "I", s64), TRUNCATE("f", "I", u64), TRUNCATE("F", "I", s64), TRUNCATE("F", "I", u64),
    PLAIN("i", "f"), PLAIN("i", "f"), PLAIN("I", "f"), PLAIN("I", "f"), FLOAT("F", "f", NAN_MADE, "(f32)("),
    PLAIN("i", "F"), PLAIN("i", "F"), PLAIN("I", "F"), PLAIN("I", "F"), FLOAT("f", "F", NAN_MADE, "(f64)("),
    REINTERPRET("f", "i", f32, u32), REINTERPRET("F", "I", f64, u64),
    REINTERPRET("i", "f", u32, f32), REINTERPRET("I", "F", u64, f64),
    [0xC0 ... 0xC1] = PLAIN("i", "i"), [0xC2 ... 0xC4] = PLAIN("I", "I"),
    [OP_MISC] =
    SATURATE("f", "i", s32), SATURATE("f", "i", u32), SATURATE("F", "i", s32), SATURATE("F", "i", u32),
    SATURATE("f", "I", s64), SATURATE("f", "I", u64), SATURATE("F", "I", s64), SATURATE("F", "I", u64),

    /* Vectors: memory, then lanes. */
    [S(0x00)] = LOAD("v", 16, v128),
    LOAD_VECTOR(8, u64, i16x8_load8x8), LOAD_VECTOR(8, u64, u16x8_load8x8),
    LOAD_VECTOR(8, u64, i32x4_load16x4), LOAD_VECTOR(8, u64, u32x4_load16x4),
    LOAD_VECTOR(8, u64, i64x2_load32x2), LOAD_VECTOR(8, u64, u64x2_load32x2),
    LOAD_VECTOR(1, u8, v128_load8_splat), LOAD_VECTOR(2, u16, v128_load16_splat),
    LOAD_VECTOR(4, u32, v128_load32_splat), LOAD_VECTOR(8, u64, v128_load64_splat),
    STORE("v", 16, v128),
    [S(0x0E)] = V2, PLAIN("i", "v"), PLAIN("i", "v"), PLAIN("i", "v"), PLAIN("I", "v"),
    PLAIN("f", "v"), PLAIN("F", "v"),
    [S(0x15)] = LANE("v", "i", 16), LANE("v", "i", 16), LANE("vi", "v", 16),
    LANE("v", "i", 8), LANE("v", "i", 8), LANE("vi", "v", 8),
    LANE("v", "i", 4), LANE("vi", "v", 4), LANE("v", "I", 2), LANE("vI", "v", 2),
    LANE("v", "f", 4), LANE("vf", "v", 4), LANE("v", "F", 2), LANE("vF", "v", 2),
    [S(0x23) ... S(0x40)] = V2,
    [S(0x41)] = VECTOR_FLOAT_COMPARISONS('f', "f32x4"), VECTOR_FLOAT_COMPARISONS('F', "f64x2"),
    [S(0x4D)] = V1, V2, V2, V2, V2, PLAIN("vvv", "v"), TEST,
    [S(0x54)] = LOAD_LANE(1, u8), LOAD_LANE(2, u16), LOAD_LANE(4, u32), LOAD_LANE(8, u64),
    STORE_LANE(1, u8), STORE_LANE(2, u16), STORE_LANE(4, u32), STORE_LANE(8, u64),
    LOAD_VECTOR(4, u32, v128_load32_zero), LOAD_VECTOR(8, u64, v128_load64_zero),
    [S(0x5E)] = LANES("v", 'F', 'f'), LANES("v", 'f', 'F'),

    /* i8x16, i16x8, i32x4 and i64x2, with float rounding in their gaps. */
    [S(0x60)] = V1, V1, V1, TEST, TEST, V2, V2, [S(0x67) ... S(0x6A)] = LANES("v", 'f', 'f'),
    SHIFT, SHIFT, SHIFT, [S(0x6E) ... S(0x73)] = V2, LANES("v", 'F', 'F'), LANES("v", 'F', 'F'),
    V2, V2, V2, V2, LANES("v", 'F', 'F'), V2, V1, V1, V1, V1,
    [S(0x80)] = V1, V1, V2, TEST, TEST, V2, V2, V1, V1, V1, V1, SHIFT, SHIFT, SHIFT,
    [S(0x8E) ... S(0x93)] = V2, LANES("v", 'F', 'F'), [S(0x95) ... S(0x99)] = V2,
    [S(0x9B) ... S(0x9F)] = V2,
    [S(0xA0)] = V1, V1, [S(0xA3)] = TEST, TEST, [S(0xA7)] = V1, V1, V1, V1, SHIFT, SHIFT, SHIFT, V2,
    [S(0xB1)] = V2, [S(0xB5) ... S(0xBA)] = V2, [S(0xBC) ... S(0xBF)] = V2,
    [S(0xC0)] = V1, V1, [S(0xC3)] = TEST, TEST, [S(0xC7)] = V1, V1, V1, V1, SHIFT, SHIFT, SHIFT, V2,
    [S(0xD1)] = V2, [S(0xD5) ... S(0xDF)] = V2,

    VECTOR_FLOAT_OPERATORS(0xE0, 'f', "f32x4"), VECTOR_FLOAT_OPERATORS(0xEC, 'F', "f64x2"),
    [S(0xF8)] = LANES("v", 'f', 0), LANES_BY("truncate_f32x4_to_unsigned(", "v", 'f', 0), V1, V1,
    LANES("v", 'F', 0), LANES("v", 'F', 0), V1, V1,
};
/* clang-format on */

const opcode_t *opcode(unsigned op)
{
    return &opcodes[op];
}

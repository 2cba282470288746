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
#define LOAD_WIDENED(type, bits) ACCESS("i", "v", 8, "LOAD_WIDENED(" #type ", " #bits, 0)
#define LOAD_SPLAT(size, type) ACCESS("i", "v", size, "LOAD_SPLAT(" #type, 0)
#define LOAD_FIRST_LANE(size, type) ACCESS("i", "v", size, "LOAD_FIRST_LANE(" #type, 0)
#define LOAD_LANE(size, type) ACCESS("iv", "v", size, "LOAD_LANE(" #type, 16 / (size))
#define STORE_LANE(size, type) ACCESS("iv", "", size, "STORE_LANE(" #type, 16 / (size))
#define EXTRACT(out, type, lanes) {.takes = "v", .gives = (out), .macro = "EXTRACT_LANE(" #type, .lane_count = (lanes)}
#define REPLACE(in, type, lanes) {.takes = "v" in, .gives = "v", .macro = "REPLACE_LANE(" #type, .lane_count = (lanes)}
#define LANES(text, in, from, to) {.takes = (in), .gives = "v", .macro = (text), .nan = (to) ? NAN_MADE : NAN_IGNORED, .takes_lanes = (from), .gives_lanes = (to)}
#define VECTOR(in, text) {.takes = (in), .gives = "v", .macro = (text)}
#define V1(text) VECTOR("v", text)
#define V2(text) VECTOR("vv", text)
#define TEST(text) {.takes = "v", .gives = "i", .macro = (text)}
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

/* The shapes of vector share these runs. `bits` is the width of a lane. */
#define EACH(type, sign) V2("LANEWISE(" type ", " sign)
#define BOTH_SIGNS(name, bits) V2(name "(s" bits), V2(name "(u" bits)
#define ORDER_BOTH(bits, sign) EACH("s" bits, sign), EACH("u" bits, sign)
#define VECTOR_COMPARISONS(bits)                                                                   \
    EACH("u" bits, "=="), EACH("u" bits, "!="), ORDER_BOTH(bits, "<"), ORDER_BOTH(bits, ">"),      \
    ORDER_BOTH(bits, "<="), ORDER_BOTH(bits, ">=")
#define SHIFT(type, sign) VECTOR("vi", "SHIFT_LANES(" type ", " sign)
#define VECTOR_INTEGER_OPERATORS(first, bits)                                                      \
    [S(first)] = V1("ABSOLUTE_LANES(" bits), V1("NEGATE_LANES(" bits),                             \
    [S((first) + 3)] = TEST("ALL_TRUE(u" bits), TEST("SIGN_BITS_" bits "("),                       \
    [S((first) + 11)] = SHIFT("u" bits, "<<"), SHIFT("s" bits, ">>"), SHIFT("u" bits, ">>"),       \
    EACH("u" bits, "+"), [S((first) + 17)] = EACH("u" bits, "-")
#define EXTREMES(bits) BOTH_SIGNS("LESSER_LANES", bits), BOTH_SIGNS("GREATER_LANES", bits)
#define SMALL_INTEGER_OPERATORS(first, bits, wide)                                                 \
    [S((first) + 5)] = V2("NARROW_TO_SIGNED(s" wide), V2("NARROW_TO_UNSIGNED(s" wide),             \
    [S((first) + 15)] = BOTH_SIGNS("ADD_SATURATED", bits),                                         \
    [S((first) + 18)] = BOTH_SIGNS("SUBTRACT_SATURATED", bits),                                    \
    [S((first) + 22)] = EXTREMES(bits), [S((first) + 27)] = V2("AVERAGE_LANES(u" bits)
#define HALVES(row, name, types)                                                                   \
    row(name "(LOW, s" types), row(name "(HIGH, s" types),                                         \
    row(name "(LOW, u" types), row(name "(HIGH, u" types)
#define WIDE_INTEGER_OPERATORS(first, bits, narrow)                                                \
    [S((first) + 7)] = HALVES(V1, "WIDEN", narrow ", " bits),                                      \
    [S((first) + 21)] = EACH("u" bits, "*"),                                                       \
    [S((first) + 28)] = HALVES(V2, "MULTIPLY_WIDENED", narrow ", " bits)
#define COMPARE_LANES(t, name, type, sign) LANES(name "(" type ", " sign, "vv", t, 0)
#define VECTOR_FLOAT_COMPARISONS(t, type)                                                          \
    COMPARE_LANES(t, "LANEWISE", type, "=="), COMPARE_LANES(t, "LANEWISE", type, "!="),            \
    COMPARE_LANES(t, "ORDER_LANES", type, "<"), COMPARE_LANES(t, "ORDER_LANES", type, ">"),        \
    COMPARE_LANES(t, "ORDER_LANES", type, "<="), COMPARE_LANES(t, "ORDER_LANES", type, ">=")
#define ROUND(how, t, type) LANES("ROUND_" how "(" type, "v", t, t)
#define VECTOR_FLOAT_OPERATORS(first, t, type)                                                     \
    [S(first)] = V1("ABSOLUTE_FLOATS(" type), V1("NEGATE_FLOATS(" type),                           \
    [S((first) + 3)] = LANES("SQUARE_ROOTS(" type, "v", t, t),                                     \
    LANES("LANEWISE(" type ", +", "vv", t, t), LANES("LANEWISE(" type ", -", "vv", t, t),          \
    LANES("LANEWISE(" type ", *", "vv", t, t), LANES("DIVIDE_LANES(" type, "vv", t, t),            \
    LANES("MINIMUM_LANES(" type, "vv", t, t), LANES("MAXIMUM_LANES(" type, "vv", t, t),            \
    V2("PSEUDO_MINIMUM(" type), V2("PSEUDO_MAXIMUM(" type)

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
    LOAD_WIDENED(s8, 16), LOAD_WIDENED(u8, 16), LOAD_WIDENED(s16, 32), LOAD_WIDENED(u16, 32),
    LOAD_WIDENED(s32, 64), LOAD_WIDENED(u32, 64),
    LOAD_SPLAT(1, u8), LOAD_SPLAT(2, u16), LOAD_SPLAT(4, u32), LOAD_SPLAT(8, u64),
    STORE("v", 16, v128),
    [S(0x54)] = LOAD_LANE(1, u8), LOAD_LANE(2, u16), LOAD_LANE(4, u32), LOAD_LANE(8, u64),
    STORE_LANE(1, u8), STORE_LANE(2, u16), STORE_LANE(4, u32), STORE_LANE(8, u64),
    LOAD_FIRST_LANE(4, u32), LOAD_FIRST_LANE(8, u64),
    [S(0x0E)] = V2("SWIZZLE("),
    VECTOR("i", "SPLAT(u8"), VECTOR("i", "SPLAT(u16"), VECTOR("i", "SPLAT(u32"), VECTOR("I", "SPLAT(u64"),
    VECTOR("f", "SPLAT_FLOAT(32"), VECTOR("F", "SPLAT_FLOAT(64"),
    EXTRACT("i", s8, 16), EXTRACT("i", u8, 16), REPLACE("i", u8, 16),
    EXTRACT("i", s16, 8), EXTRACT("i", u16, 8), REPLACE("i", u16, 8),
    EXTRACT("i", u32, 4), REPLACE("i", u32, 4), EXTRACT("I", u64, 2), REPLACE("I", u64, 2),
    EXTRACT("f", f32, 4), REPLACE("f", f32, 4), EXTRACT("F", f64, 2), REPLACE("F", f64, 2),

    /* Their comparisons and bits. */
    [S(0x23)] = VECTOR_COMPARISONS("8"), VECTOR_COMPARISONS("16"), VECTOR_COMPARISONS("32"),
    VECTOR_FLOAT_COMPARISONS('f', "f32"), VECTOR_FLOAT_COMPARISONS('F', "f64"),
    [S(0xD6)] = EACH("u64", "=="), EACH("u64", "!="), EACH("s64", "<"), EACH("s64", ">"),
    EACH("s64", "<="), EACH("s64", ">="),
    [S(0x4D)] = V1("~("), EACH("u32", "&"), V2("AND_NOT("), EACH("u32", "|"), EACH("u32", "^"),
    VECTOR("vvv", "SELECT_BITS("), TEST("ANY_TRUE("),

    /* Their integers. */
    VECTOR_INTEGER_OPERATORS(0x60, "8"), VECTOR_INTEGER_OPERATORS(0x80, "16"),
    VECTOR_INTEGER_OPERATORS(0xA0, "32"), VECTOR_INTEGER_OPERATORS(0xC0, "64"),
    SMALL_INTEGER_OPERATORS(0x60, "8", "16"), SMALL_INTEGER_OPERATORS(0x80, "16", "32"),
    WIDE_INTEGER_OPERATORS(0x80, "16", "8"), WIDE_INTEGER_OPERATORS(0xA0, "32", "16"),
    WIDE_INTEGER_OPERATORS(0xC0, "64", "32"),
    [S(0x62)] = V1("COUNT_BITS("), [S(0x82)] = V2("MULTIPLY_FRACTIONS("),
    [S(0x7C)] = V1("ADD_PAIRS(s, 16"), V1("ADD_PAIRS(u, 16"), V1("ADD_PAIRS(s, 32"), V1("ADD_PAIRS(u, 32"),
    [S(0xB6)] = EXTREMES("32"), V2("DOT_PRODUCT("),

    /* Their floats and conversions. */
    VECTOR_FLOAT_OPERATORS(0xE0, 'f', "f32"), VECTOR_FLOAT_OPERATORS(0xEC, 'F', "f64"),
    [S(0x67)] = ROUND("UP", 'f', "f32"), ROUND("DOWN", 'f', "f32"), ROUND("TO_ZERO", 'f', "f32"),
    ROUND("TO_EVEN", 'f', "f32"),
    [S(0x74)] = ROUND("UP", 'F', "f64"), ROUND("DOWN", 'F', "f64"),
    [S(0x7A)] = ROUND("TO_ZERO", 'F', "f64"), [S(0x94)] = ROUND("TO_EVEN", 'F', "f64"),
    [S(0x5E)] = LANES("DEMOTE_LANES(", "v", 'F', 'f'), LANES("LANES_TO_f64(f32", "v", 'f', 'F'),
    [S(0xF8)] = LANES("SATURATE_LANES_TO_s32(", "v", 'f', 0), LANES("SATURATE_LANES_TO_u32(", "v", 'f', 0),
    V1("LANES_TO_f32(s32"), V1("LANES_TO_f32(u32"),
    LANES("SATURATE_f64_LANES(s32", "v", 'F', 0), LANES("SATURATE_f64_LANES(u32", "v", 'F', 0),
    V1("LANES_TO_f64(s32"), V1("LANES_TO_f64(u32"),
};
/* clang-format on */

const opcode_t *opcode(unsigned op)
{
    return &opcodes[op];
}

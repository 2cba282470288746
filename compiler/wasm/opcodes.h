/* What each instruction takes, gives and needs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An opcode with a prefix is numbered from that prefix's base. */
enum { PREFIX_HEAP = 0xFB, PREFIX_MISC = 0xFC, PREFIX_SIMD = 0xFD, PREFIX_OWN = 0xFF };
enum { OP_MISC = 0x100, OP_HEAP = 0x140, OP_OWN = 0x180, OP_SIMD = 0x200, OP_COUNT = 0x300 };

/* Those that code refers to by name. */
enum {
    OP_UNREACHABLE = 0x00,
    OP_NOP,
    OP_BLOCK,
    OP_LOOP,
    OP_IF,
    OP_ELSE,
    OP_TRY,
    OP_CATCH,
    OP_THROW,
    OP_RETHROW,
    OP_THROW_REF,
    OP_END,
    OP_BR,
    OP_BR_IF,
    OP_BR_TABLE,
    OP_RETURN,
    OP_CALL,
    OP_CALL_INDIRECT,
    OP_RETURN_CALL,
    OP_RETURN_CALL_INDIRECT,
    OP_CALL_REF,
    OP_RETURN_CALL_REF,
    OP_DELEGATE = 0x18,
    OP_CATCH_ALL,
    OP_DROP,
    OP_SELECT,
    OP_SELECT_TYPED,
    OP_TRY_TABLE = 0x1F,
    OP_LOCAL_GET,
    OP_LOCAL_SET,
    OP_LOCAL_TEE,
    OP_GLOBAL_GET,
    OP_GLOBAL_SET,
    OP_TABLE_GET,
    OP_TABLE_SET,
    OP_I64_LOAD = 0x29,
    OP_I32_LOAD8_U = 0x2D,
    OP_I32_LOAD16_U = 0x2F,
    OP_MEMORY_SIZE = 0x3F,
    OP_MEMORY_GROW,
    OP_I32_CONST,
    OP_I64_CONST,
    OP_F32_CONST,
    OP_F64_CONST,
    OP_I32_EQZ,
    OP_F32_LT = 0x5D,
    OP_F32_GT,
    OP_F64_LT = 0x63,
    OP_F64_GT,
    OP_F64_GE = 0x66,
    OP_I32_ADD = 0x6A,
    OP_I32_SUB,
    OP_I32_MUL,
    OP_I32_DIV_U = 0x6E,
    OP_I32_REM_U = 0x70,
    OP_I32_AND,
    OP_I32_OR,
    OP_I32_XOR,
    OP_I32_SHL,
    OP_I32_SHR_U = 0x76,
    OP_I64_ADD = 0x7C,
    OP_I64_SUB,
    OP_I64_MUL,
    /* Those of f64 follow those of f32, in the same order. */
    OP_F32_ABS = 0x8B,
    OP_F32_NEG,
    OP_F32_CEIL,
    OP_F32_NEAREST = 0x90,
    OP_F32_ADD = 0x92,
    OP_F32_SUB,
    OP_F32_MUL,
    OP_F32_DIV,
    OP_F32_MIN,
    OP_F32_MAX,
    OP_F64_ABS = 0x99,
    OP_F64_COPYSIGN = 0xA6,
    OP_F32_CONVERT_I32_S = 0xB2,
    OP_F32_CONVERT_I64_U = 0xB5,
    OP_F32_DEMOTE,
    OP_F64_CONVERT_I32_S,
    OP_F64_CONVERT_I64_U = 0xBA,
    OP_F64_PROMOTE,
    OP_REF_NULL = 0xD0,
    OP_REF_IS_NULL,
    OP_REF_FUNC,
    OP_REF_EQ,
    OP_REF_AS_NON_NULL,
    OP_BR_ON_NULL,
    OP_BR_ON_NON_NULL,
    OP_MEMORY_INIT = OP_MISC + 8,
    OP_DATA_DROP,
    OP_MEMORY_COPY,
    OP_MEMORY_FILL,
    OP_TABLE_INIT,
    OP_ELEM_DROP,
    OP_TABLE_COPY,
    OP_TABLE_GROW,
    OP_TABLE_SIZE,
    OP_TABLE_FILL,
    OP_STRUCT_NEW = OP_HEAP,
    OP_STRUCT_NEW_DEFAULT,
    OP_STRUCT_GET,
    OP_STRUCT_GET_S,
    OP_STRUCT_GET_U,
    OP_STRUCT_SET,
    OP_ARRAY_NEW,
    OP_ARRAY_NEW_DEFAULT,
    OP_ARRAY_NEW_FIXED,
    OP_ARRAY_NEW_DATA,
    OP_ARRAY_NEW_ELEM,
    OP_ARRAY_GET,
    OP_ARRAY_GET_S,
    OP_ARRAY_GET_U,
    OP_ARRAY_SET,
    OP_ARRAY_LEN,
    OP_ARRAY_FILL,
    OP_ARRAY_COPY,
    OP_ARRAY_INIT_DATA,
    OP_ARRAY_INIT_ELEM,
    OP_REF_TEST,
    OP_REF_TEST_NULL,
    OP_REF_CAST,
    OP_REF_CAST_NULL,
    OP_BR_ON_CAST,
    OP_BR_ON_CAST_FAIL,
    OP_ANY_CONVERT_EXTERN,
    OP_EXTERN_CONVERT_ANY,
    OP_REF_I31,
    OP_I31_GET_S,
    OP_I31_GET_U,
    /* These are cartc's own, and all but the last are only in simplified code; see code.h. An
     * exception is *raised* from when it is thrown until a handler takes it. */
    OP_RAISE = OP_OWN, /* of a tag, with its values */
    OP_RAISE_REF,
    OP_IS_RAISED,
    OP_RAISED_IS_OTHER, /* than of a tag */
    OP_RAISED_VALUES,   /* of a tag */
    OP_TAKE_RAISED,
    OP_LEAVE_CALL_REF, /* the call of a return_call_ref, which a return must follow */
    /* Any instruction that names a memory other than the first. So no proof mistakes it. */
    OP_OTHER_MEMORY,
    OP_V128_CONST = OP_SIMD + 0x0C,
    OP_SHUFFLE,
};

typedef enum {
    NAN_BITS_SEEN, /* the bits of its operands can show */
    NAN_MADE,      /* arithmetic: it looks only at values, and may make any NaN */
    NAN_IGNORED,   /* it looks only at values, and makes no NaN */
    NAN_PASSED,    /* the bits of its operand show only if those of its result do */
} nan_role_t;

/* `takes` is NULL for an instruction whose types are not fixed, and for a number that is none. */
typedef struct {
    const char *takes;
    const char *gives;
    /* The macro of machine/instructions.h that stands for it, or NULL to leave it to wasm2c. For
     * an access to memory, the macro's name and its first arguments. */
    const char *macro;
    nan_role_t nan;
    char takes_lanes; /* f or F, where a vector is read or made as floats */
    char gives_lanes;
    uint8_t access_size;
    uint8_t lane_count; /* if it names a lane */
    bool may_trap;
    bool orders_floats; /* its macro is still to be given a form for the second operand */
} opcode_t;

const opcode_t *opcode(unsigned op);

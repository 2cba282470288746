/* The DEFINE pass over a declaration: the functions that generated glue calls directly. Each
 * converts and checks its wasm arguments, runs the member, and converts the result. */
#pragma once

#include "api/expand/words.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements. */

#define API_UNUSED __attribute__((unused))

/* Passes over parameters. */
#define API_C_PARAMETER_NONE(...)
#define API_C_PARAMETER_ARG(name, doc, shape, tag, c_type, ...) , API_TAKEN(c_type) name API_UNUSED
#define API_PASS_NONE(...)
#define API_PASS_ARG(name, ...) , name
#define API_LIST_NONE(...)
#define API_LIST_ARG(name, doc, shape, tag, ...) , {tag, &name}

#define API_WASM_PARAMETER_NONE(...)
#define API_WASM_PARAMETER_ARG(name, doc, shape, tag, c_type, wasm, ...) API_TAKES_##shape(name, wasm)
#define API_TAKES_NUMBER(name, wasm) , wasm cartc_raw_##name
#define API_TAKES_CHOICE API_TAKES_NUMBER
#define API_TAKES_ADDRESS API_TAKES_NUMBER
#define API_TAKES_PAIR(name, wasm) , float cartc_x_##name, float cartc_y_##name
#define API_TAKES_RANGE(name, wasm) , uint32_t cartc_raw_##name, uint32_t cartc_size_##name

#define API_UNPACK_NONE(...)
#define API_UNPACK_ARG(name, doc, shape, tag, c_type, wasm, convert, ...) c_type name = API_FROM_##shape(name, c_type, convert);
#define API_FROM_NUMBER(name, c_type, convert) (c_type)cartc_raw_##name
#define API_FROM_CHOICE(name, c_type, convert) convert((int32_t)cartc_raw_##name)
#define API_FROM_PAIR(name, c_type, convert) {cartc_x_##name, cartc_y_##name}
#define API_FROM_RANGE(name, c_type, convert) api_take_##convert(cartc_caller, cartc_raw_##name, cartc_size_##name)
#define API_FROM_ADDRESS(name, c_type, convert) api_take_##convert(cartc_caller, cartc_raw_##name)

/* What each shape of result adds to the parameters, and how it reaches the guest. */
#define API_NEEDS_NOTHING
#define API_NEEDS_NUMBER
#define API_NEEDS_CHOICE
#define API_NEEDS_PAIR , uint32_t cartc_address
#define API_NEEDS_RANGE , uint32_t cartc_address, uint32_t cartc_capacity
#define API_GIVE_NOTHING(wasm, convert)
#define API_GIVE_NUMBER(wasm, convert) return (wasm)convert(cartc_result);
#define API_GIVE_CHOICE(wasm, convert) return (wasm)cartc_result;
#define API_GIVE_PAIR(wasm, convert) api_give_vec2(cartc_caller, cartc_address, cartc_result);
#define API_GIVE_RANGE(wasm, convert) return api_give_##convert(cartc_caller, cartc_address, cartc_capacity, cartc_result);
#define API_IF_VALUE_NOTHING(value, nothing) nothing
#define API_IF_VALUE_NUMBER(value, nothing) value
#define API_IF_VALUE_CHOICE API_IF_VALUE_NUMBER
#define API_IF_VALUE_PAIR API_IF_VALUE_NUMBER
#define API_IF_VALUE_RANGE API_IF_VALUE_NUMBER

/* A member's code: a call of the author's function, or statements. */
#define API_CODE_FUNCTION(function) API_RUN_FUNCTION, function
#define API_CODE_BODY(...) API_RUN_BODY, (__VA_ARGS__)
#define API_CODE_GET API_CODE_FUNCTION
#define API_CODE_GET_BODY API_CODE_BODY
#define API_RUN(run, ...) run(__VA_ARGS__)
#define API_RUN_(...) API_RUN(__VA_ARGS__)
#define API_STATEMENTS(...) __VA_ARGS__
#define API_RUN_BODY(statements, ...) API_STATEMENTS statements

#define API_DEFINE_CALL(class, external, name, code, result, doc, ...)                            \
    API_WITH_RESULT(API_DEFINE_FUNCTION, class, external, name, code, API_RESULT_##result, __VA_ARGS__)

#define API_DEFINE_FUNCTION(class, external, name, code, doc, shape, tag, c_type, wasm, convert,  \
                            element, detail, ...)                                                 \
    _Static_assert(API_FITS_16(__VA_ARGS__), #class "." #name " has more than 16 parameters");    \
    static inline API_GIVEN(c_type) cartc_member_##class##__##name(                               \
        cartc_state_##class *self API_UNUSED API_EACH_ARG(C_PARAMETER, __VA_ARGS__))              \
    {                                                                                             \
        API_RUN_(API_CODE_##code, class, name, shape, c_type, __VA_ARGS__)                        \
    }                                                                                             \
    API_EXTERN                                                                                    \
    wasm cartc_call_##class##__##name(void *cartc_self, guest_memory_t *cartc_caller API_UNUSED   \
                                      API_EACH_ARG(WASM_PARAMETER, __VA_ARGS__) API_NEEDS_##shape)\
    {                                                                                             \
        API_EACH_ARG(UNPACK, __VA_ARGS__)                                                         \
        API_IF_VALUE_##shape(c_type, char) cartc_result = API_ZERO;                               \
        const api_value_t cartc_values[] = {{tag, &cartc_result} API_EACH_ARG(LIST, __VA_ARGS__)};\
        const api_external_t cartc_external = {&cartc_class_##class, #name, cartc_self,           \
                                               cartc_values, COUNT_OF(cartc_values)};             \
        if (!external || !api_external_replay(&cartc_external)) {                                 \
            API_IF_VALUE_##shape(cartc_result =, )                                                \
                API_CALL_MEMBER(c_type, #class "." #name, cartc_member_##class##__##name,         \
                                cartc_self API_EACH_ARG(PASS, __VA_ARGS__));                      \
            if (external) {                                                                       \
                api_external_record(&cartc_external);                                             \
            }                                                                                     \
        }                                                                                         \
        API_GIVE_##shape(wasm, convert)                                                           \
    }

#define API_DEFINE_PROPERTY(class, external, name, type, doc, getter, setter, ...)                \
    API_DEFINE_CALL(class, external, get_##name, getter, RETURNS(type, doc), doc, )               \
    API_WITH_CODE(API_DEFINE_SETTER_OR_NONE, API_SETTER_##setter, class, external, set_##name, type)
#define API_DEFINE_SETTER_OR_NONE(kind, ...) API_DEFINE_##kind(__VA_ARGS__)
#define API_DEFINE_NO_SETTER(...)
#define API_DEFINE_SETTER(code, class, external, name, type)                                      \
    API_DEFINE_CALL(class, external, name, code, VOID, "", ARG(type, value, ""))

#define API_DEFINE_STATE(class, field, type, doc)                                                 \
    API_WITH_RESULT(API_CHECK_FIELD, class, field, API_TYPE_##type)
#define API_CHECK_FIELD(class, field, shape, tag, c_type, wasm, convert, element, detail)         \
    _Static_assert(API_IS_FIELD_OF(class, field, tag, element) && tag < API_BUFFER,               \
                   #class "." #field ": the type of the field differs from the declared one");

#define API_DEFINE_VARIABLE(class, field, type, doc)                                              \
    API_DEFINE_STATE(class, field, type, doc)                                                     \
    API_WITH_RESULT(API_CHECK_SINGLE, class, field, API_TYPE_##type)                              \
    API_DEFINE_PROPERTY(class, false, field, type, doc,                                           \
                        GET_BODY(return API_ACCESS(READ, self->field, API_TYPE_##type);),         \
                        SET_BODY(API_ACCESS(WRITE, self->field, API_TYPE_##type);), )
#define API_CHECK_SINGLE(class, field, shape, tag, c_type, wasm, convert, element, detail)        \
    _Static_assert(tag >= API_STRING || sizeof((cartc_state_##class *)NULL)->field == sizeof(element), \
                   #class "." #field ": an array of numbers can be STATE, but not a VARIABLE");
#define API_ACCESS(...) API_ACCESS_(__VA_ARGS__)
#define API_ACCESS_(how, field, shape, tag, c_type, wasm, convert, ...) API_##how##_##shape(field, convert)
#define API_READ_NUMBER(field, convert) field
#define API_READ_CHOICE API_READ_NUMBER
#define API_READ_PAIR API_READ_NUMBER
#define API_READ_RANGE(field, convert) api_read_##convert(field, sizeof field)
#define API_WRITE_NUMBER(field, convert) field = value
#define API_WRITE_CHOICE API_WRITE_NUMBER
#define API_WRITE_PAIR API_WRITE_NUMBER
#define API_WRITE_RANGE(field, convert) api_write_##convert(field, sizeof field, value)

#define API_MATCH_NONE(...)
#define API_MATCH_VALUE(constant, ...) || cartc_value == (int32_t)(constant)
#define API_BITS_NONE(...)
#define API_BITS_VALUE(constant, ...) | (uint32_t)(constant)
#define API_DEFINE_ENUM(class, name, c_type, doc, ...)                                            \
    API_DEFINE_CHOICE(class, name, c_type, !(false API_EACH_VALUE(MATCH, __VA_ARGS__)),           \
                      "%d is not a value of ", __VA_ARGS__)
#define API_DEFINE_FLAGS(class, name, c_type, doc, ...)                                           \
    API_DEFINE_CHOICE(class, name, c_type,                                                        \
                      (uint32_t)cartc_value & ~(0u API_EACH_VALUE(BITS, __VA_ARGS__)),            \
                      "0x%x has bits that are not among the flags of ", __VA_ARGS__)
#define API_DEFINE_CHOICE(class, name, c_type, is_wrong, complaint, ...)                          \
    _Static_assert(API_FITS_64(__VA_ARGS__), #class "." #name " has more than 64 values");        \
    _Static_assert(sizeof(c_type) == 4, #class "." #name " must be an enum or a 32-bit integer"); \
    typedef c_type cartc_enum_##name;                                                             \
    API_UNUSED static inline c_type cartc_check_##name(int32_t cartc_value)                       \
    {                                                                                             \
        if (is_wrong) {                                                                           \
            guest_trap_because(TRAP_BAD_ARGUMENT, complaint #name, cartc_value);                  \
        }                                                                                         \
        return (c_type)cartc_value;                                                               \
    }

#define API_DEFINE_HOOK(class, when, function)                                                    \
    static inline void cartc_member_##class##_##when(cartc_state_##class *self)                   \
    {                                                                                             \
        API_RUN_FUNCTION(function, class, when, NOTHING, void, )                                  \
    }                                                                                             \
    static void cartc_hook_##class##_##when(void *self)                                           \
    {                                                                                             \
        API_CALL_MEMBER(void, #class "." #when, cartc_member_##class##_##when, self);             \
    }

#define API_DEFINE_NONE(...)
#define API_DEFINE_PLAIN(...)
#define API_DEFINE_EXPORT(...)
#define API_DEFINE_LAYOUT(...)
#define API_DEFINE_REGISTER(...)

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Reads the words of a class declaration. None of them is itself a macro: each is pasted onto a
 * prefix, which turns it into a kind and its arguments, and a pass then expands API_pass_kind.
 * Lists are padded with empty entries, of kind NONE, so that nothing has to count them. */
#pragma once

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements. */

#define API_WORD_ NONE, ~
#define API_WORD_METHOD(name, function, result, ...) CALL, false, name, FUNCTION(function), result, __VA_ARGS__
#define API_WORD_INLINE(name, result, doc, body, ...) CALL, false, name, body, result, doc, __VA_ARGS__
#define API_WORD_PROPERTY(...) PROPERTY, false, __VA_ARGS__, ,
#define API_WORD_EXTERNAL(member) API_EXTERNAL_##member
#define API_EXTERNAL_METHOD(name, function, result, ...) CALL, true, name, FUNCTION(function), result, __VA_ARGS__
#define API_EXTERNAL_INLINE(name, result, doc, body, ...) CALL, true, name, body, result, doc, __VA_ARGS__
#define API_EXTERNAL_PROPERTY(...) PROPERTY, true, __VA_ARGS__, ,
#define API_WORD_VARIABLE(...) VARIABLE, __VA_ARGS__
#define API_WORD_STATE(...) STATE, __VA_ARGS__
#define API_WORD_ENUM(...) ENUM, __VA_ARGS__
#define API_WORD_FLAGS(...) FLAGS, __VA_ARGS__
#define API_WORD_START(function) HOOK, START, function
#define API_WORD_FINISH(function) HOOK, FINISH, function
#define API_WORD_EXPORT(...) EXPORT, __VA_ARGS__
#define API_WORD_LAYOUT(...) LAYOUT, __VA_ARGS__
#define API_WORD_REGISTER(...) REGISTER, __VA_ARGS__
#define API_WORD_CONSTANT(word, number, text) \
    PLAIN, .kind = API_MEMBER_CONSTANT, .name = #word, .doc = "" text, .value = (int64_t)(number)
#define API_WORD_CONSTANT_OF(number_type, word, number, text) \
    PLAIN, .kind = API_MEMBER_CONSTANT, .name = #word, .doc = "" text, \
    .type = {.type = API_##number_type}, .value = (int64_t)(number)
#define API_WORD_SCOPE(consoles) PLAIN, .kind = API_MEMBER_SCOPE, .name = "" consoles
#define API_WORD_DEVELOPMENT_ONLY PLAIN, .kind = API_MEMBER_DEVELOPMENT_ONLY, .name = ""
#define API_WORD_EXPORT_GLOBAL(word, need, text) \
    PLAIN, .kind = API_MEMBER_EXPORT_GLOBAL, .name = #word, .is_required = API_IS_##need, .doc = "" text
#define API_WORD_EXPORT_MEMORY(word, need, text) \
    PLAIN, .kind = API_MEMBER_EXPORT_MEMORY, .name = #word, .is_required = API_IS_##need, .doc = "" text
#define API_SETTER_ NO_SETTER, ~
#define API_SETTER_SET(function) SETTER, FUNCTION(function)
#define API_SETTER_SET_BODY(...) SETTER, BODY(__VA_ARGS__)
#define API_IS_REQUIRED true
#define API_IS_OPTIONAL false

/* A type is: shape, tag, C type, wasm type, converter, field element, detail. */
#define API_TYPE_I8 NUMBER, API_I8, int8_t, uint32_t, , int8_t, NULL
#define API_TYPE_U8 NUMBER, API_U8, uint8_t, uint32_t, , uint8_t, NULL
#define API_TYPE_I16 NUMBER, API_I16, int16_t, uint32_t, , int16_t, NULL
#define API_TYPE_U16 NUMBER, API_U16, uint16_t, uint32_t, , uint16_t, NULL
#define API_TYPE_I32 NUMBER, API_I32, int32_t, uint32_t, , int32_t, NULL
#define API_TYPE_U32 NUMBER, API_U32, uint32_t, uint32_t, , uint32_t, NULL
#define API_TYPE_I64 NUMBER, API_I64, int64_t, uint64_t, , int64_t, NULL
#define API_TYPE_U64 NUMBER, API_U64, uint64_t, uint64_t, , uint64_t, NULL
#define API_TYPE_F32 NUMBER, API_F32, float, float, api_canonical_f32, float, NULL
#define API_TYPE_F64 NUMBER, API_F64, double, double, api_canonical_f64, double, NULL
#define API_TYPE_BOOL NUMBER, API_BOOL, bool, uint32_t, , bool, NULL
#define API_TYPE_ENUM(name) CHOICE, API_ENUM, cartc_enum_##name, uint32_t, cartc_check_##name, cartc_enum_##name, #name
#define API_TYPE_FLAGS API_TYPE_ENUM
#define API_TYPE_ENUM8(name) NUMBER, API_U8, uint8_t, uint32_t, , uint8_t, #name
#define API_TYPE_VEC2 PAIR, API_VEC2, cartc_vec2_t, void, , cartc_vec2_t, NULL
#define API_TYPE_STRING RANGE, API_STRING, const char *, uint32_t, string, char, NULL
#define API_TYPE_TEXT RANGE, API_TEXT, bytes_t, uint32_t, bytes, uint8_t, NULL
#define API_TYPE_BYTES RANGE, API_BYTES, bytes_t, uint32_t, bytes, uint8_t, NULL
#define API_TYPE_BUFFER RANGE, API_BUFFER, cartc_buffer_t, uint32_t, buffer, uint8_t, NULL
#define API_TYPE_C_STRING ADDRESS, API_C_STRING, const char *, uint32_t, c_string, char, NULL
#define API_TYPE_POINTER(kind) ADDRESS, API_POINTER, api_pointer_t, uint32_t, pointer, uint32_t, #kind
#define API_TYPE_SIZE NUMBER, API_I32, int32_t, uint32_t, , int32_t, "size"

/* A part, or a result, is a name, its documentation and a type. */
#define API_PART_ NONE, ~
#define API_PART_ARG(type, name, doc) ARG, name, doc, API_TYPE_##type
#define API_PART_ARRAY(type, name, count, doc) ARRAY, name, count, doc, API_TYPE_##type
#define API_PART_VALUE(constant, doc) VALUE, constant, #constant, doc
#define API_PART_VALUE_AS(constant, name, doc) VALUE, constant, #name, doc
#define API_RESULT_VOID "", NOTHING, API_VOID, void, void, , char, NULL
#define API_RESULT_RETURNS(type, doc) doc, API_TYPE_##type

/* Calls a macro once its arguments have become lists. Each depth of nesting needs its own. */
#define API_WITH_MEMBER(...) API_WITH_MEMBER_(__VA_ARGS__)
#define API_WITH_MEMBER_(pass, class, kind, ...) API_##pass##_##kind(class, __VA_ARGS__)
#define API_WITH_RESULT(macro, ...) macro(__VA_ARGS__)
#define API_WITH_CODE(macro, ...) macro(__VA_ARGS__)
#define API_WITH_PART(...) API_WITH_PART_(__VA_ARGS__)
#define API_WITH_PART_(pass, kind, ...) API_##pass##_##kind(__VA_ARGS__)

#define API_AFTER_16(...) API_AFTER_16_(__VA_ARGS__, , , , , , , , , , , , , , , , )
#define API_AFTER_16_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) __VA_ARGS__
#define API_AFTER_32(...) API_AFTER_16(API_AFTER_16(__VA_ARGS__))
#define API_IS_EMPTY(...) API_IS_EMPTY_(__VA_ARGS__, )
#define API_IS_EMPTY_(first, ...) (sizeof #first == 1)
#define API_FITS_16(...) API_IS_EMPTY(API_AFTER_16(__VA_ARGS__))
#define API_FITS_64(...) API_IS_EMPTY(API_AFTER_32(API_AFTER_32(__VA_ARGS__)))

#define API_MEMBER(pass, class, word) API_WITH_MEMBER(pass, class, API_WORD_##word)
#define API_4_MEMBERS(x, y, a, b, c, d) API_MEMBER(x, y, a) API_MEMBER(x, y, b) API_MEMBER(x, y, c) API_MEMBER(x, y, d)
#define API_16_MEMBERS(...) API_16_MEMBERS_(__VA_ARGS__, , , , , , , , , , , , , , , , )
#define API_16_MEMBERS_(x, y, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
    API_4_MEMBERS(x, y, a, b, c, d) API_4_MEMBERS(x, y, e, f, g, h) \
    API_4_MEMBERS(x, y, i, j, k, l) API_4_MEMBERS(x, y, m, n, o, p)
#define API_32_MEMBERS(x, y, ...) API_16_MEMBERS(x, y, __VA_ARGS__) API_16_MEMBERS(x, y, API_AFTER_16(__VA_ARGS__))
#define API_EACH_MEMBER(x, y, ...) API_32_MEMBERS(x, y, __VA_ARGS__) API_32_MEMBERS(x, y, API_AFTER_32(__VA_ARGS__))

#define API_PART(pass, word) API_WITH_PART(pass, API_PART_##word)
#define API_4_PARTS(x, a, b, c, d) API_PART(x, a) API_PART(x, b) API_PART(x, c) API_PART(x, d)
#define API_EACH_ARG(...) API_16_PARTS(__VA_ARGS__, , , , , , , , , , , , , , , , )
#define API_16_PARTS(x, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
    API_4_PARTS(x, a, b, c, d) API_4_PARTS(x, e, f, g, h) API_4_PARTS(x, i, j, k, l) API_4_PARTS(x, m, n, o, p)
#define API_32_PARTS(x, ...) API_EACH_ARG(x, __VA_ARGS__) API_EACH_ARG(x, API_AFTER_16(__VA_ARGS__))
#define API_EACH_VALUE(x, ...) API_32_PARTS(x, __VA_ARGS__) API_32_PARTS(x, API_AFTER_32(__VA_ARGS__))

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

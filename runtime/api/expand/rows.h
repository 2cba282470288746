/* The ROW pass over a declaration: each member's entries in the class's table. */
#pragma once

#include "api/expand/words.h"
#include "api/table.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements. */

#define API_DESCRIBE_NONE(...)
#define API_DESCRIBE_ARG(name, doc, shape, tag, c_type, wasm, convert, element, detail) {#name, "" doc, tag, detail, 0},
#define API_DESCRIBE_ARRAY(name, count, doc, shape, tag, c_type, wasm, convert, element, detail) {#name, "" doc, tag, detail, count},
#define API_DESCRIBE_VALUE(constant, name, doc) {name, "" doc, API_I32, NULL, (int64_t)(constant)},
#define API_DESCRIBE_RESULT(doc, shape, tag, c_type, wasm, convert, element, detail) {"", "" doc, tag, detail, 0}
#define API_PARTS(each, ...) .parts = (const api_part_t[]){each(DESCRIBE, __VA_ARGS__){.name = NULL}}
#define API_TYPE_OF(result) .type = API_WITH_RESULT(API_DESCRIBE_RESULT, API_RESULT_##result)

#define API_ROW_NONE(...)
#define API_ROW_PLAIN(class, ...) {__VA_ARGS__},

#define API_ROW_CALL(class, external, word, code, result, text, ...)                             \
    {.kind = API_MEMBER_FUNCTION, .name = #word, .doc = "" text, API_TYPE_OF(result),            \
     API_PARTS(API_EACH_ARG, __VA_ARGS__), .symbol = "cartc_call_" #class "__" #word,            \
     .is_external = external},

#define API_ROW_PROPERTY(class, external, word, type, text, getter, setter, ...)                 \
    API_ROW_CALL(class, external, get_##word, getter, RETURNS(type, text), text, )               \
    API_WITH_CODE(API_ROW_SETTER_OR_NONE, API_SETTER_##setter, class, external, set_##word, type, text)
#define API_ROW_SETTER_OR_NONE(kind, code, ...) API_ROW_##kind(__VA_ARGS__)
#define API_ROW_SETTER(class, external, word, type, text)                                        \
    API_ROW_CALL(class, external, word, ~, VOID, text, ARG(type, value, "The new value."))
#define API_ROW_NO_SETTER(class, external, word, type, text)                                     \
    {.kind = API_MEMBER_NO_SETTER, .name = #word, .doc = text},

#define API_ROW_STATE(class, field, kind_of_field, text)                                         \
    {.kind = API_MEMBER_STATE, .name = #field, .doc = "" text,                                   \
     API_TYPE_OF(RETURNS(kind_of_field, text)), .offset = offsetof(cartc_state_##class, field),  \
     .size = sizeof((cartc_state_##class *)NULL)->field, .growing = API_GROWING_OF(class, field)},

#define API_ROW_VARIABLE(class, field, type, text)                                               \
    API_ROW_STATE(class, field, type, text)                                                      \
    API_ROW_PROPERTY(class, false, field, type, text, ~, SET(~), )

#define API_ROW_ENUM(class, word, c_type, text, ...)                                             \
    {.kind = API_MEMBER_ENUM, .name = #word, .doc = "" text, API_PARTS(API_EACH_VALUE, __VA_ARGS__)},

#define API_DESCRIBE_FLAG_NONE(...)
#define API_DESCRIBE_FLAG_VALUE(constant, name, doc) API_DESCRIBE_VALUE((uint32_t)(constant), name, doc)
#define API_ROW_FLAGS(class, word, c_type, text, ...)                                            \
    {.kind = API_MEMBER_ENUM, .name = #word, .doc = "" text,                                     \
     .parts = (const api_part_t[]){API_EACH_VALUE(DESCRIBE_FLAG, __VA_ARGS__){.name = NULL}},    \
     .is_flags = true},

#define API_ROW_HOOK(class, when, function)                                                      \
    {.kind = API_MEMBER_##when, .name = #function, .hook = API_HOOK_OF(class, when)},

#define API_ROW_EXPORT(class, word, need, result, text, ...)                                     \
    {.kind = API_MEMBER_EXPORT, .name = #word, .doc = "" text, API_TYPE_OF(result),              \
     API_PARTS(API_EACH_ARG, __VA_ARGS__), .is_required = API_IS_##need},

#define API_ROW_LAYOUT(class, word, text, ...)                                                   \
    {.kind = API_MEMBER_LAYOUT, .name = #word, .doc = "" text, API_PARTS(API_EACH_ARG, __VA_ARGS__)},

#define API_ROW_REGISTER(class, word, element, count, address, text)                             \
    {.kind = API_MEMBER_REGISTER, .name = #word, .doc = "" text,                                 \
     API_TYPE_OF(RETURNS(element, text)), .value = address, .size = count},

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

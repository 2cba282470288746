/* What a declaration expands to in C, where that differs from in_cpp.h. */
#pragma once

#include "api/marshal.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements. */

#define API_EXTERN extern
#define API_CONSTANT const
#define API_ZERO {0}

/* The types that a member's code sees, for those that the glue has. */
#define API_TAKEN(c_type) c_type
#define API_GIVEN(c_type) c_type
#define API_CALL_MEMBER(c_type, title, member, ...) member(__VA_ARGS__)

#define API_C_TYPE_NONE(...)
#define API_C_TYPE_ARG(name, doc, shape, tag, c_type, ...) , c_type
#define API_RUN_FUNCTION(function, class, name, shape, c_type, ...)                               \
    _Static_assert(_Generic(&function,                                                            \
        c_type (*)(cartc_state_##class * API_EACH_ARG(C_TYPE, __VA_ARGS__)): 1,                   \
        c_type (*)(const cartc_state_##class * API_EACH_ARG(C_TYPE, __VA_ARGS__)): 1,             \
        default: 0), #class "." #name ": the C signature of " #function " differs from the declared one"); \
    API_IF_VALUE_##shape(return, ) function(self API_EACH_ARG(PASS, __VA_ARGS__));

#define API_IS_FIELD_OF(class, field, tag, element) \
    _Generic(&((cartc_state_##class *)NULL)->field, element *: 1, element (*)[]: 1, default: 0)
#define API_GROWING_FIELD(class, field) NULL
#define API_LIFETIME(class) NULL, NULL

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

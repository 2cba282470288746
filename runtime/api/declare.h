/* How consoles and game authors declare a host API: one block for each class.
 *
 *     CARTC_CLASS(trophies, "trophies", trophies_t, "What the player has won.",
 *         ENUM(medal, medal_t, "How well it went.",
 *              VALUE(MEDAL_GOLD, "First."), VALUE_AS(MEDAL_SILVER, SILVER, "Second.")),
 *         METHOD(award, trophies_award, RETURNS(BOOL, "Whether it is new."), "Gives a medal.",
 *                ARG(ENUM(medal), medal, "Which one."), ARG(STRING, reason, "What for.")),
 *         VARIABLE(score, I32, "The score so far."))
 *
 * That is the class's name, the import module, the struct that holds its state, its one line of
 * documentation, and up to 64 members:
 *
 *     METHOD(name, function, result, doc, ARG...)   function(state *self, arguments...)
 *     INLINE(name, result, doc, BODY(statements), ARG...)   sees `self` and the arguments
 *     PROPERTY(name, type, doc, getter[, setter])   GET(function) or GET_BODY(statements);
 *                                                   SET(function) or SET_BODY(...) with `value`
 *     EXTERNAL(one of the three above)              recorded in replays, not called in playback
 *     VARIABLE(field, type, doc)                    get_field and set_field, and in snapshots
 *     STATE(field, type, doc)                       in snapshots only; may be an array
 *     ENUM(name, C type, doc, VALUE or VALUE_AS...) declared before its first use
 *     FLAGS(the same)                               an enum whose values may be combined with |
 *     CONSTANT(NAME, value, doc)                    or CONSTANT_OF(integer type, the same)
 *     LAYOUT(name, doc, ARG or ARRAY(type, name, count, doc)...)   a packed record
 *     SCOPE("console console")   DEVELOPMENT_ONLY   START(function)   FINISH(function)
 *
 * and, for consoles:
 *
 *     EXPORT(name, REQUIRED or OPTIONAL, result, doc, ARG...)
 *     EXPORT_GLOBAL(name, REQUIRED or OPTIONAL, doc)   EXPORT_MEMORY(the same)
 *     REGISTER(NAME, type, count, address, doc)
 *
 * A result is VOID or RETURNS(type, doc). The types, and what the C function sees:
 *
 *     I8 U8 I16 U16 I32 U32 I64 U64   int8_t ... uint64_t
 *     F32 F64 BOOL ENUM(name) VEC2    float, double, bool, the enum's C type, cartc_vec2_t
 *     FLAGS(name)                     the same as ENUM(name)
 *     STRING                          const char *, a NUL-terminated copy; as a field, char[N]
 *     TEXT BYTES                      bytes_t; as a field, BYTES is uint8_t[N]
 *     BUFFER                          cartc_buffer_t, to fill; a parameter only
 *     C_STRING                        const char *, NUL-terminated by the guest; a parameter only
 *     POINTER(kind)                   api_pointer_t, unchecked; for consoles' own parameters only
 *     SIZE                            int32_t; after a POINTER, with which bindings make a slice
 *     ENUM8(name)                     in a layout, an enum stored in one byte
 */
#pragma once

#ifdef __cplusplus
#include "api/expand/in_cpp.h"
#else
#include "api/expand/in_c.h"
#endif

#include "api/expand/definitions.h"
#include "api/expand/rows.h"

/* cartc looks at an author's file three times: with its declarations unexpanded, to check their
 * spelling; as tables alone, to learn them; and whole. */
#ifdef CARTC_TABLES_ONLY
#define API_CODE_OF(class, ...)
#define API_HOOK_OF(class, when) NULL
#define API_GROWING_OF(class, field) NULL
#define API_LIFETIME_OF(class) NULL, NULL
#else
#define API_CODE_OF(class, ...) API_EACH_MEMBER(DEFINE, class, __VA_ARGS__)
#define API_HOOK_OF(class, when) cartc_hook_##class##_##when
#define API_GROWING_OF API_GROWING_FIELD
#define API_LIFETIME_OF API_LIFETIME
#endif

#ifndef CARTC_UNEXPANDED
/* clang-format off */
#define CARTC_CLASS(class, module, state, doc, ...)                                               \
    _Static_assert(API_FITS_64(__VA_ARGS__), #class " has more than 64 members");                 \
    typedef state cartc_state_##class;                                                            \
    API_EXTERN const api_class_t cartc_class_##class;                                             \
    API_CODE_OF(class, __VA_ARGS__)                                                               \
    API_CONSTANT api_class_t cartc_class_##class = {                                              \
        #class, "" module, "" doc, sizeof(state),                                                 \
        (const api_member_t[]){API_EACH_MEMBER(ROW, class, __VA_ARGS__) {.kind = API_MEMBER_END}},\
        API_LIFETIME_OF(class)};
/* clang-format on */
#endif

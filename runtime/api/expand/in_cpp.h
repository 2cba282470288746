/* What a declaration expands to in C++, where that differs from in_c.h.
 *
 * A trap leaves by longjmp, which runs no destructors. So the glue takes its arguments and gives
 * its result as it does in C, and all the C++ runs between the two, inside `cartc::call`. */
#pragma once

#include <cstddef>
#include <cstdio>
#include <exception>
#include <functional>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#define _Static_assert static_assert
#define _Noreturn __attribute__((noreturn))
extern "C" {
#include "api/marshal.h"
}

namespace cartc
{

/* TEXT or BYTES, as an argument. */
struct taken_bytes : bytes_t {
    taken_bytes(bytes_t bytes) : bytes_t(bytes)
    {
    }
    operator std::string_view() const
    {
        return {reinterpret_cast<const char *>(data), size};
    }
    operator std::string() const
    {
        return {data, data + size};
    }
    operator std::vector<uint8_t>() const
    {
        return {data, data + size};
    }
};

/* STRING, on its way to a function that may want it in any form. */
struct passed_string {
    const std::string &text;
    operator const std::string &() const
    {
        return text;
    }
    operator std::string_view() const
    {
        return text;
    }
    operator const char *() const
    {
        return text.c_str();
    }
};

/* STRING, TEXT or BYTES, as a result. It is copied before the author's object is destroyed. */
struct given_bytes {
    bytes_t kept;
    given_bytes(bytes_t bytes) : kept(api_keep_bytes(bytes))
    {
    }
    given_bytes(std::string_view text)
        : given_bytes(bytes_t{reinterpret_cast<const uint8_t *>(text.data()), text.size()})
    {
    }
    given_bytes(const std::string &text) : given_bytes(std::string_view(text))
    {
    }
    given_bytes(const char *text) : given_bytes(std::string_view(text ? text : ""))
    {
    }
    given_bytes(const std::vector<uint8_t> &bytes)
        : given_bytes(bytes_t{bytes.data(), bytes.size()})
    {
    }
    operator bytes_t() const
    {
        return kept;
    }
    operator const char *() const
    {
        return reinterpret_cast<const char *>(kept.data);
    }
};

template <class T> struct forms {
    using taken = T;
    using given = T;
};
template <> struct forms<const char *> {
    using taken = const std::string &;
    using given = given_bytes;
};
template <> struct forms<bytes_t> {
    using taken = taken_bytes;
    using given = given_bytes;
};

template <class T> T passed(T value)
{
    return value;
}
inline passed_string passed(const std::string &text)
{
    return {text};
}

/* A function may take the instance by pointer, as a member function does, or by reference, or not
 * at all. Otherwise the result is `misfit`. */
struct misfit {
};
template <class Function, class State, class... Arguments>
decltype(auto) run(Function function, State *self, Arguments... arguments)
{
    if constexpr (std::is_invocable_v<Function, State &, Arguments...>) {
        return std::invoke(function, *self, arguments...);
    } else if constexpr (std::is_invocable_v<Function, State *, Arguments...>) {
        return std::invoke(function, self, arguments...);
    } else if constexpr (std::is_invocable_v<Function, Arguments...>) {
        return std::invoke(function, arguments...);
    } else {
        return misfit{};
    }
}

template <class Found, class Wanted>
constexpr bool fits = !std::is_same_v<Found, misfit> &&
                      (std::is_void_v<Wanted> || std::is_convertible_v<Found, Wanted>);

/* Turns an exception that escapes into a trap, once everything has been destroyed. */
template <class Result, class State, class Given, class... Taken, class... Arguments>
Result call(const char *title, Given (*member)(State *, Taken...), void *self,
            Arguments... arguments)
{
    trap_t trap = {TRAP_ASSERTION};
    try {
        return member(static_cast<State *>(self), arguments...);
    } catch (const trap_t &asked_for) {
        trap = asked_for;
    } catch (const std::exception &error) {
        std::snprintf(trap.detail, sizeof trap.detail, "%s threw an exception: %s", title,
                      error.what());
    } catch (...) {
        std::snprintf(trap.detail, sizeof trap.detail, "%s threw an exception", title);
    }
    api_stop(&trap);
}

[[noreturn]] inline void throw_trap(trap_kind_t kind, const char *format, va_list arguments)
{
    trap_t trap = {kind};
    std::vsnprintf(trap.detail, sizeof trap.detail, format, arguments);
    throw trap;
}

template <class State> void construct(void *self)
{
    static_assert(alignof(State) <= alignof(std::max_align_t), "the class is over-aligned");
    call<void>(
        "the constructor of a host class", +[](State *room) { new (room) State(); }, self);
}

template <class State> void destroy(void *self)
{
    call<void>(
        "the destructor of a host class", +[](State *state) { state->~State(); }, self);
}

template <class Field, class Element, api_type_t tag>
constexpr bool is_field_of = std::is_same_v<std::remove_extent_t<Field>, Element> ||
                             (std::is_same_v<Field, std::string> && tag >= API_STRING);

template <class Field> constexpr const api_growing_field_t *growing_field = nullptr;
inline constexpr api_growing_field_t string_field = {
    [](const void *field) {
        const auto &text = *static_cast<const std::string *>(field);
        return bytes_t{reinterpret_cast<const uint8_t *>(text.data()), text.size()};
    },
    [](void *field, bytes_t value) noexcept {
        *static_cast<std::string *>(field) = std::string_view(taken_bytes(value));
    }};
template <> inline constexpr const api_growing_field_t *growing_field<std::string> = &string_field;

} // namespace cartc

/* A VARIABLE may be a std::string, as well as an array. */
inline const std::string &api_read_string(const std::string &field, size_t)
{
    return field;
}
inline const std::string &api_read_bytes(const std::string &field, size_t)
{
    return field;
}
inline void api_write_string(std::string &field, size_t, const std::string &value)
{
    field = value;
}
inline void api_write_bytes(std::string &field, size_t, cartc::taken_bytes value)
{
    field = std::string_view(value);
}
inline void api_write_string(char *field, size_t size, const std::string &value)
{
    api_write_string(field, size, value.c_str());
}

/* clang-format off */
#define API_EXTERN extern "C"
#define API_CONSTANT constinit const
#define API_ZERO {}

#define API_TAKEN(c_type) cartc::forms<c_type>::taken
#define API_GIVEN(c_type) cartc::forms<c_type>::given
#define API_CALL_MEMBER(c_type, title, member, ...) cartc::call<c_type>(title, member, __VA_ARGS__)

#define API_OFFER_NONE(...)
#define API_OFFER_ARG(name, ...) , cartc::passed(name)
#define API_RUN_FUNCTION(function, class, name, shape, c_type, ...)                               \
    auto cartc_function = function;                                                               \
    static_assert(cartc::fits<decltype(cartc::run(cartc_function, self API_EACH_ARG(OFFER, __VA_ARGS__))), \
                              API_GIVEN(c_type)>,                                                 \
                  #class "." #name ": the signature of its function does not fit the declared one"); \
    API_IF_VALUE_##shape(return, (void)) cartc::run(cartc_function, self API_EACH_ARG(OFFER, __VA_ARGS__));

#define API_IS_FIELD_OF(class, field, tag, element) \
    (cartc::is_field_of<decltype(cartc_state_##class::field), element, tag>)
#define API_GROWING_FIELD(class, field) cartc::growing_field<decltype(cartc_state_##class::field)>
#define API_LIFETIME(class) cartc::construct<cartc_state_##class>, cartc::destroy<cartc_state_##class>
/* clang-format on */

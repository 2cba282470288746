/* The part of machine/instructions.h that only a traced build has; see machine/trace.h. */
#pragma once

#include "machine/trace.h"

/* A fault or an interrupt must find the record up to date. */
#ifdef __OPTIMIZE__
#define TRACE_IN_ORDER() __asm__ volatile("" ::: "memory")
#else
#define TRACE_IN_ORDER() (void)0
#endif

#define TRACE_ENTER(function, memory)                   \
    guest_call_t call = {CORE->call, function, memory}; \
    CORE->call = &call;                                 \
    TRACE_IN_ORDER()
#define TRACE_LEAVE() (CORE->call = call.caller)
#define TRACE_SITE(offset)               \
    call.site = (offset), call.size = 0; \
    TRACE_IN_ORDER()
#define TRACE_ACCESS(start, count)               \
    call.address = (start), call.size = (count); \
    TRACE_IN_ORDER()
#define TRACE_OTHER_MEMORY(number) \
    call.other_memory = (number);  \
    TRACE_IN_ORDER()

/* With -g, generated code is given the lines of the cart's source. */
#if HAS_SOURCE_LINES
#define SOURCE_PLACE __FILE__, __LINE__
#else
#define SOURCE_PLACE NULL, 0
#endif
#define NEW_LINE()
/* For a function that has a name of the cart's, which must not leave its file. gcc tells a debugger
 * the symbol only of a function that it takes to be global, so that is undone behind its back. */
#if defined __clang__ || !defined __ELF__
#define SOURCE_NAMED static
#define KEEP_LOCAL(symbol)
#else
#define SOURCE_NAMED SHARED
#define KEEP_LOCAL(symbol) __asm__(".local " symbol)
#endif
/* For a helper, which has no place in the cart's backtrace. */
#ifdef __clang__
#define UNSEEN __attribute__((always_inline, nodebug))
#else
#define UNSEEN __attribute__((always_inline, artificial))
#endif

#if IS_CHECKED
#define CHECK_ENTRY(first_address)                  \
    const u32 first_used_address = (first_address); \
    if (RARELY(trace_wants_stop)) {                 \
        trace_stop();                               \
    }
#define CHECK_STORE(start, count)                          \
    if (RARELY((start) < first_used_address && (count))) { \
        TRACE_ACCESS(start, count);                        \
        trace_null_store(SOURCE_PLACE);                    \
    }
#define CHECK_STACK(end, pointer)                                                                 \
    (RARELY((s32)(pointer) < (end)) ? trace_stack_overflow(pointer, end, SOURCE_PLACE) : (void)0, \
     pointer)
#else
#define CHECK_STORE(start, count)
#endif

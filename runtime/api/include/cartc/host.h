/* The one header that a file given to --host includes. docs/host-api.md is the guide, and
 * api/declare.h lists the words of a declaration. */
#pragma once

#include "api/declare.h"

/* TEXT and BYTES: `data` and `size`. Those given to a function are valid until it returns. */
typedef bytes_t cartc_bytes_t;

/* Writes a line to the game's log, at LOG_ERROR, LOG_WARN, LOG_LOG, LOG_INFO or LOG_DEBUG. */
API_EXTERN PRINTF_LIKE(2, 3) void cartc_log(log_level_t level, const char *format, ...);

/* The frame being played, counted from 0; also 0 before the first, and in START and FINISH. */
API_EXTERN uint64_t cartc_frame(void);

/* Each stops the guest that made the call, with status 3, and leaves by longjmp, or in C++ by an
 * exception. A replay may record that a call was refused, as it does any trap. A failed assertion
 * fails `cartc test`, even with --update. In START or FINISH, each ends the program with status 4.
 */
#ifndef __cplusplus
PRINTF_LIKE(1, 2) _Noreturn void cartc_refuse(const char *format, ...);
PRINTF_LIKE(1, 2) _Noreturn void cartc_fail_assertion(const char *format, ...);
#else
[[noreturn]] PRINTF_LIKE(1, 2) inline void cartc_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cartc::throw_trap(TRAP_BAD_ARGUMENT, format, arguments);
}

[[noreturn]] PRINTF_LIKE(1, 2) inline void cartc_fail_assertion(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cartc::throw_trap(TRAP_ASSERTION, format, arguments);
}
#endif

/* Links the game with a library: CARTC_LIBRARY("sqlite3"), or a static one's path from this file.
 * cartc finds the name in the compiled object, so each target can have its own, by #ifdef. */
#define CARTC_LIBRARY(name) CARTC_LIBRARY_NUMBER(name, __COUNTER__)
#define CARTC_LIBRARY_NUMBER(name, number) CARTC_LIBRARY_NOTE(name, number)
#define CARTC_LIBRARY_NOTE(name, number) \
    __attribute__((used)) static const char cartc_library_##number[] = API_LIBRARY_MARK name;

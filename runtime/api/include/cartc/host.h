/* The one header that a file given to --host includes. docs/host-api.md is the guide, and
 * api/declare.h lists the words of a declaration. */
#pragma once

#include "api/declare.h"

/* TEXT and BYTES: `data` and `size`. Those given to a function are valid until it returns. */
typedef bytes_t cartc_bytes_t;

/* Writes a line to the game's log, at LOG_ERROR, LOG_WARN, LOG_LOG, LOG_INFO or LOG_DEBUG. */
PRINTF_LIKE(2, 3) void cartc_log(log_level_t level, const char *format, ...);

/* The frame being played, counted from 0; also 0 before the first, and in START and FINISH. */
uint64_t cartc_frame(void);

/* Each stops the guest that made the call, with status 3, and leaves by longjmp. A replay may
 * record that a call was refused, as it does any trap. A failed assertion fails `cartc test`, even
 * with --update. In START or FINISH, each ends the program with status 4. */
PRINTF_LIKE(1, 2) _Noreturn void cartc_refuse(const char *format, ...);
PRINTF_LIKE(1, 2) _Noreturn void cartc_fail_assertion(const char *format, ...);

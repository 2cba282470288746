/* Errors: an exit status and a sentence for the user. */
#pragma once

#include <stdbool.h>

#define MUST_USE __attribute__((warn_unused_result))
#if defined _WIN32 && !defined __clang__ /* where plain "printf" would mean Microsoft's */
#define PRINTF_LIKE(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#endif
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The exit statuses of cartc and of every game. */
typedef enum {
    STATUS_OK = 0,
    STATUS_DIFFERS = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_TRAPPED = 3,
    STATUS_SYSTEM = 4,
} status_t;

typedef struct {
    status_t status;
    char text[2048];
} problem_t;

/* Names the file, the cause and any remedy, with no final full stop or newline. */
PRINTF_LIKE(3, 4) void problem_set(problem_t *problem, status_t status, const char *format, ...);

/* problem_set as an expression that is false, for `return FAIL(...)`. */
#define FAIL(...) (problem_set(__VA_ARGS__), false)

/* Puts "context: " before the text. */
PRINTF_LIKE(2, 3) void problem_add_context(problem_t *problem, const char *format, ...);

/* Prints the problem on standard error and returns its status. */
status_t problem_report(const problem_t *problem);

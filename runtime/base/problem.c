#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/log.h"

void problem_set(problem_t *problem, status_t status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    problem->status = status;
}

void problem_add_context(problem_t *problem, const char *format, ...)
{
    char context[sizeof problem->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    problem_t inner = *problem;
    problem_set(problem, inner.status, "%s: %s", context, inner.text);
}

status_t problem_report(const problem_t *problem)
{
    log_notice("%s", problem->text);
    return problem->status;
}

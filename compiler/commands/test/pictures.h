/* The pictures that a failed replay leaves beside itself. */
#pragma once

#include "commands/test/suite.h"

typedef enum { PICTURE_ACTUAL, PICTURE_EXPECTED, PICTURE_DIFFERENCE } picture_role_t;

/* Such as "title.actual.png", or ".txt" for a console with no screen. The caller frees it. */
char *picture_path(const char *replay, const console_t *console, picture_role_t role);
/* Removes those of an earlier run, which would mislead. */
void pictures_remove(const char *replay, const console_t *console);
/* Makes the difference if the other two are there, and lists them all in the case's details. */
void pictures_conclude(test_case_t *test, const console_t *console);

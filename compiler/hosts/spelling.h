/* Checks the words of an author's declarations before the C compiler expands them, since its
 * messages about a misspelt word would name the macros' insides and not the member. */
#pragma once

#include "base/alloc.h"
#include "base/bytes.h"

/* `code` is preprocessed C in which CARTC_CLASS is not expanded. Adds the name of each class. */
MUST_USE bool host_spelling_check(bytes_t code, strings_t *classes, problem_t *problem);

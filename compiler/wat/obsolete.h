/* Early WAT that today's assemblers refuse: `anyfunc`, and a folded `if` that does not wrap its
 * arms in (then ...) and (else ...). */
#pragma once

#include "base/bytes.h"

/* Appends the text in today's syntax. Every line stays where it was. */
void wat_modernise(bytes_t text, buffer_t *out);

/* Putting things into HTML and XML. */
#pragma once

#include "base/bytes.h"

/* Any bytes, as one line of text or as the value of an attribute in double quotes. */
void markup_add_text(buffer_t *markup, bytes_t text);
/* Of under 1 GiB. It is broken into lines, which browsers ignore. */
void markup_add_base64(buffer_t *markup, bytes_t bytes);
/* Compressed, and then in base64: builtInFile in a page's script reads it. */
void markup_add_packed(buffer_t *markup, bytes_t bytes);

/* Controls as words: "right a p2:left mouse=80,40 lmb shift key=enter". */
#pragma once

#include "base/bytes.h"
#include "consoles/controls.h"

/* Replaces what is held with what the words say, in any letter case. The mouse stays where it was
 * unless they move it. On failure, with status 2, the controls are unchanged. */
MUST_USE bool tokens_parse(bytes_t text, controls_t *controls, problem_t *problem);

/* Appends the words, each after a space, that turn `before` into `controls`. */
void tokens_format(const controls_t *controls, const controls_t *before, buffer_t *text);

/* One of a b start select up down left right, with or without p1: to p4: before it. */
MUST_USE bool tokens_parse_button(bytes_t word, uint8_t *pad, uint8_t *button);
/* The word for one PAD_ bit. */
const char *tokens_button_name(uint8_t button);

/* The web page of --target web: a game's module and the script that plays it, in one file. */
#pragma once

#include "game/design.h"
#include "native/toolchain.h"

/* Replaces the linked module with its page. */
MUST_USE bool page_wrap_module(const char *path, const design_t *design,
                               const toolchain_t *toolchain, problem_t *problem);

/* Makes the page open by playing the file, which must be a replay for the same console. */
MUST_USE bool page_add_replay(buffer_t *page, const char *path, const design_t *design,
                              problem_t *problem);

/* What Windows reads from an executable without running it: the icon, the name, and the manifest.
 */
#pragma once

#include "game/design.h"
#include "native/toolchain.h"

/* Adds the path of an object in the scratch folder. */
MUST_USE bool windows_resources_compile(const design_t *design, const toolchain_t *toolchain,
                                        cache_t *cache, strings_t *objects, problem_t *problem);

/* The names of C++ and Rust functions, as their authors wrote them. */
#pragma once

#include "system/cache.h"
#include "wasm/module.h"

/* Each leaves a name as it is if it is not mangled, or if binutils' c++filt cannot be run. */
void demangle_all(strings_t *names, const cache_t *cache);
void demangle_function_names(module_t *module, const cache_t *cache);

/* Appends the last word of a name, without any parameters: `add` for `game::Bag<T>::add(int)`. It
 * is a C identifier, or empty. */
void demangle_add_last_word(buffer_t *word, bytes_t name);

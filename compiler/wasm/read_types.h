/* The encodings of types. After a fault, each gives a harmless stand-in. */
#pragma once

#include "wasm/cursor.h"
#include "wasm/module.h"

uint32_t read_heap_type(cursor_t *in, const module_t *module);
type_t read_value_type(cursor_t *in, const module_t *module);
type_t read_reference_type(cursor_t *in, const module_t *module);
/* Of a global or a field. */
bool read_mutability(cursor_t *in);
/* The index of a type whose kind is HEAP_FUNC, HEAP_STRUCT or HEAP_ARRAY. */
uint32_t read_type_index(cursor_t *in, const module_t *module, uint32_t kind);

/* One entry of the type section. */
void read_type_group(cursor_t *in, module_t *module);

/* Whether a module that has a value of this type is one that needs a heap. */
static inline bool needs_heap(type_t type)
{
    return type.heap && (!type.is_nullable || (type.heap != HEAP_FUNC && type.heap != HEAP_EXTERN));
}

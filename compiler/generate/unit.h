/* One unit on its way to C.
 *
 * Lowering writes a module that has only functions. Whatever cartc must control (memory, globals,
 * tables, calls, traps, NaNs and fuel) has become a call of an imported *intrinsic*, which stands
 * for a piece of C. wasm2c turns the rest into C, and the translate stage then puts each
 * intrinsic's C in place of its call. */
#pragma once

#include "generate/c_file.h"

typedef struct {
    c_file_t file;
    const unit_plan_t *contents;
    bool has_small_frames; /* at some cost in speed; see native/frames.h */
    name_set_t types;      /* of the lowered module, encoded */
    /* The start of a C call, such as "MEMORY_SIZE(0", then a NUL and the number of its type. The
     * operands follow. An @ stands for the variable that gets the result of a statement. */
    name_set_t intrinsics;
    buffer_t function_types;
    buffer_t bodies;
    strings_t headings; /* in C, of each of its functions, up to the guest's own parameters */
} unit_t;

/* The translate stage: all that depends on how a release of wasm2c writes C. */
MUST_USE bool unit_translate(unit_t *unit, const char *wasm2c_output, buffer_t *c,
                             problem_t *problem);
void unit_free(unit_t *unit);

/* For lowering. References become i32. */
uint8_t lowered_type_code(char type);
uint32_t unit_type(unit_t *unit, signature_t signature);
uint32_t unit_intrinsic(unit_t *unit, signature_t signature, bytes_t text);
/* Once all its functions have been lowered. */
void unit_write_module(unit_t *unit, buffer_t *module);

void add_unsigned_leb(buffer_t *out, uint64_t value);
void add_signed_leb(buffer_t *out, int64_t value);

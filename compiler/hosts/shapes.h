/* Functions and layouts as a guest sees them, in any language. */
#pragma once

#include "base/bytes.h"
#include "hosts/names.h"

/* Visits the members of one kind. */
#define SDK_EACH_MEMBER(member, owner, wanted)                               \
    for (const api_member_t *member = api_find(owner, wanted, NULL); member; \
         member = sdk_next_member(member))

/* The next member of the same kind, or NULL. */
const api_member_t *sdk_next_member(const api_member_t *member);

typedef enum {
    SHAPE_NOTHING,
    SHAPE_SCALAR, /* a number, a bool or an enum */
    SHAPE_SIZE,   /* the result that tells how much there was for a buffer */
    SHAPE_VEC2,
    SHAPE_VEC2_OUT, /* where a VEC2 result goes */
    /* An address and a size in bytes: */
    SHAPE_STRING,
    SHAPE_TEXT,
    SHAPE_UTF16,
    SHAPE_BYTES,
    SHAPE_BUFFER,
    /* An address alone: */
    SHAPE_C_STRING,
    SHAPE_UTF16_ADDRESS,
    SHAPE_ADDRESS,
    SHAPE_MUTABLE_ADDRESS,
    SHAPE_COUNT,
} sdk_shape_t;

typedef struct {
    sdk_shape_t shape;
    api_part_t part;
} sdk_value_t;

typedef struct {
    sdk_value_t parameters[API_MOST_PARAMETERS + 1]; /* the last may receive the result */
    size_t count;
    sdk_value_t result;
} sdk_function_t;

/* Of an import or an export. */
sdk_function_t sdk_function(const api_member_t *member);
bool sdk_function_has(const sdk_function_t *function, sdk_shape_t shape);

/* One WebAssembly parameter or result. */
typedef struct {
    sdk_name_t name;
    const char *wasm_type;
    const char *source_type; /* as in WasmBots' guestAPI.json */
    const char *doc;
    const char *role; /* which part of the declared parameter it is; NULL for all of it */
    const char *enumeration;
} sdk_slot_t;

typedef struct {
    sdk_slot_t parameters[2 * (API_MOST_PARAMETERS + 1)];
    size_t count;
    sdk_slot_t result; /* its types are NULL if there is none */
} sdk_slots_t;

void sdk_slots(const api_member_t *member, sdk_slots_t *slots);
void sdk_add_slot_doc(buffer_t *out, const sdk_slot_t *slot);

/* "u8", "f32", "bool" and so on. */
const char *sdk_scalar_name(api_type_t type);
/* The enum that a scalar is, or NULL. */
const char *sdk_enum_name(const api_part_t *part);
/* Whether some layout stores the enum in one byte. */
bool sdk_enum_is_byte(const api_class_t *owner, const char *name);
api_type_t sdk_enum_storage(const api_class_t *owner, const api_member_t *enumeration);
api_type_t sdk_constant_type(const api_member_t *constant);
sdk_name_t sdk_constant_value(const api_member_t *constant);

/* In bytes; 0 for the part of a layout that varies, after which no offset is fixed. */
size_t sdk_field_size(const api_part_t *field);
bool sdk_field_is_array(const api_part_t *field);

/* Each is for people to read. */
sdk_name_t sdk_field_offset(const api_member_t *layout, const api_part_t *field);
sdk_name_t sdk_field_type(const api_part_t *field);
sdk_name_t sdk_register_type(const api_member_t *member);

/* A sentence on what is unusual about a class or a function, or NULL. */
const char *sdk_class_note(const api_class_t *owner);
const char *sdk_function_note(const api_member_t *function);

/* What a declared class is as data. The import check, the glue, the guest bindings and the
 * reference pages all come from these tables; api/declare.h writes them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/bytes.h"

/*                  as a parameter, the guest passes     as a result, it adds    and gets */
typedef enum {
    API_VOID,
    API_I8,
    API_U8,
    API_I16,
    API_U16,
    API_I32,
    API_U32,
    API_I64,
    API_U64,
    API_F32,
    API_F64,
    API_BOOL,
    API_ENUM,     /* an i32 that must be one of the values */
    API_VEC2,     /* two f32                             an address for two f32   nothing */
    API_STRING,   /* address and size                    address and capacity     the full size */
    API_TEXT,     /* the same; the host sees every byte, NULs included */
    API_BYTES,    /* the same */
    API_BUFFER,   /* address and size, for the host to fill */
    API_C_STRING, /* the address of NUL-terminated text */
    API_POINTER,  /* an address that the console checks by its own rules */
    API_TYPE_COUNT,
} api_type_t;

/* A parameter, a result, a field of a layout or a value of an enum. */
typedef struct {
    const char *name; /* NULL ends a list */
    const char *doc;
    api_type_t type;
    /* The enum's name; or what a POINTER is: const_bytes, mutable_bytes, c_string or utf16. */
    const char *detail;
    int64_t value;
} api_part_t;

typedef enum {
    API_MEMBER_END,
    API_MEMBER_FUNCTION,  /* an import: type, parts, symbol, is_external */
    API_MEMBER_NO_SETTER, /* the name that a read-only property's setter would have */
    API_MEMBER_STATE,     /* a field that snapshots hold: type, offset, size, growing */
    API_MEMBER_ENUM,      /* parts; with is_flags, any of them may be combined */
    API_MEMBER_CONSTANT,  /* value */
    API_MEMBER_REGISTER,  /* `size` elements of `type` at guest address `value` */
    API_MEMBER_LAYOUT,    /* a packed little-endian record: parts */
    API_MEMBER_EXPORT,    /* a function of the guest: type, parts, is_required */
    API_MEMBER_EXPORT_GLOBAL,
    API_MEMBER_EXPORT_MEMORY,
    API_MEMBER_SCOPE, /* `name` lists consoles, separated by spaces */
    API_MEMBER_DEVELOPMENT_ONLY,
    API_MEMBER_START, /* hook */
    API_MEMBER_FINISH,
} api_member_kind_t;

/* A field of text or bytes that is no array, such as a std::string. */
typedef struct {
    bytes_t (*read)(const void *field);
    void (*write)(void *field, bytes_t value);
} api_growing_field_t;

typedef struct {
    api_member_kind_t kind;
    const char *name;
    const char *doc;
    api_part_t type; /* of the result or the field */
    const api_part_t *parts;
    /* R symbol(void *state, guest_memory_t *caller, the wasm parameters...) */
    const char *symbol;
    bool is_external;
    bool is_required;
    bool is_flags;
    int64_t value;
    size_t offset;
    size_t size;
    const api_growing_field_t *growing;
    void (*hook)(void *state);
} api_member_t;

/* Its symbol is cartc_class_NAME. */
typedef struct {
    const char *name;
    const char *module;
    const char *doc;
    size_t state_size;
    const api_member_t *members;
    /* For a class in C++; otherwise NULL. */
    void (*construct)(void *state);
    void (*destroy)(void *state);
} api_class_t;

/* The first member of that kind and name, or of any name if that is NULL; NULL if there is none. */
const api_member_t *api_find(const api_class_t *owner, api_member_kind_t kind, const char *name);

/* Whether the class has no scope, or one that lists the console. */
bool api_is_offered(const api_class_t *owner, const char *console);

/* What comes before the name of a library that a host file asks for, in its object. */
#define API_LIBRARY_MARK "\177cartc library:"

enum { API_MOST_PARAMETERS = 16 };

/* A function's type in WebAssembly, a letter a value: i, I, f and F for i32, i64, f32 and f64. */
typedef struct {
    char parameters[2 * API_MOST_PARAMETERS + 3];
    char results[2];
} api_signature_t;

api_signature_t api_signature(const api_member_t *function);
/* The letters that stand for one parameter. */
const char *api_type_letters(api_type_t type);
/* The bytes that one element takes in a field, a register or a layout. */
size_t api_type_size(api_type_t type);
/* Whether a parameter is passed as an address and a size. */
bool api_type_is_range(api_type_t type);

static inline bool api_is_development_only(const api_class_t *owner)
{
    return api_find(owner, API_MEMBER_DEVELOPMENT_ONLY, NULL);
}

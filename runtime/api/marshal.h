/* Values on their way between a guest and a declared function. Every guest range is checked here,
 * and what a function is given stays valid until it returns. */
#pragma once

#include "api/table.h"
#include "base/log.h"
#include "machine/guest.h"

typedef struct {
    float x;
    float y;
} cartc_vec2_t;

typedef struct {
    uint8_t *data;
    size_t size;
} cartc_buffer_t;

typedef struct {
    guest_memory_t *memory; /* the calling module's */
    uint32_t address;
} api_pointer_t;

/* Writes a line to the log of the guest that is making the host call. */
void api_log(log_level_t level, bytes_t text);

/* The rest is what the declaration macros expand to. */

static inline float api_canonical_f32(float value)
{
    return __builtin_isnan(value) ? __builtin_nanf("") : value;
}

static inline double api_canonical_f64(double value)
{
    return __builtin_isnan(value) ? __builtin_nan("") : value;
}

static inline bytes_t api_take_bytes(guest_memory_t *memory, uint32_t address, uint32_t size)
{
    return (bytes_t){guest_bytes(memory, address, size), size};
}

static inline api_pointer_t api_take_pointer(guest_memory_t *memory, uint32_t address)
{
    return (api_pointer_t){memory, address};
}

cartc_buffer_t api_take_buffer(guest_memory_t *memory, uint32_t address, uint32_t size);
const char *api_take_string(guest_memory_t *memory, uint32_t address, uint32_t size);
const char *api_take_c_string(guest_memory_t *memory, uint32_t address);

/* Each copies what fits, with no NUL, and returns the full size. A NULL string is empty. */
uint32_t api_give_bytes(guest_memory_t *memory, uint32_t address, uint32_t capacity, bytes_t value);
uint32_t api_give_string(guest_memory_t *memory, uint32_t address, uint32_t capacity,
                         const char *value);
void api_give_vec2(guest_memory_t *memory, uint32_t address, cartc_vec2_t value);

/* A copy, with a NUL after it, that lasts until the host call returns. */
bytes_t api_keep_bytes(bytes_t bytes);
/* Traps the guest that made the call. If there is none, it ends the program with status 4. */
_Noreturn void api_stop(const trap_t *trap);

/* Fields that are arrays. A value is cut to fit, and the rest of the field is zeroed. */
const char *api_read_string(char *field, size_t size);
bytes_t api_read_bytes(const uint8_t *field, size_t size);
void api_write_string(char *field, size_t size, const char *value);
void api_write_bytes(uint8_t *field, size_t size, bytes_t value);

typedef struct {
    api_type_t type;
    void *place;
} api_value_t;

/* One call of an external member: its result, then its arguments. */
typedef struct {
    const api_class_t *owner;
    const char *name;
    void *state;
    const api_value_t *values;
    size_t value_count;
} api_external_t;

/* In playback, sets the result, any buffers and the declared fields, and returns true. */
bool api_external_replay(const api_external_t *call);
void api_external_record(const api_external_t *call);

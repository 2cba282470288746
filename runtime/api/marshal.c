#include "api/marshal.h"

#include "api/caller.h"
#include "base/text.h"

/* A huge text goes in pieces, so that it takes little memory and can be interrupted. */
void api_log(log_level_t level, bytes_t text)
{
    for (; text.size > TEXT_LINE_LIMIT; text.size -= TEXT_LINE_LIMIT) {
        if (guest_is_interrupted()) {
            return;
        }
        api_caller_log(api_caller(), level, (bytes_t){text.data, TEXT_LINE_LIMIT});
        text.data += TEXT_LINE_LIMIT;
    }
    api_caller_log(api_caller(), level, text);
}

cartc_buffer_t api_take_buffer(guest_memory_t *memory, uint32_t address, uint32_t size)
{
    uint8_t *data = guest_bytes(memory, address, size);
    /* A system call cannot write to a page that is being watched, so write to each first. */
    volatile uint8_t *touched = data;
    for (size_t at = 0; at < size; at += GUEST_PAGE_SIZE - (address + at) % GUEST_PAGE_SIZE) {
        uint8_t same = touched[at];
        touched[at] = same;
    }
    return (cartc_buffer_t){data, size};
}

bytes_t api_keep_bytes(bytes_t bytes)
{
    buffer_t *copy = api_call_scratch();
    buffer_add_bytes(copy, bytes);
    return (bytes_t){(const uint8_t *)buffer_text(copy), copy->size};
}

const char *api_take_string(guest_memory_t *memory, uint32_t address, uint32_t size)
{
    return (const char *)api_keep_bytes(api_take_bytes(memory, address, size)).data;
}

const char *api_take_c_string(guest_memory_t *memory, uint32_t address)
{
    const uint8_t *start = guest_bytes(memory, address, 1);
    const uint8_t *end = memchr(start, 0, memory->size - address);
    if (!end) {
        guest_trap_because(TRAP_BAD_RANGE, "the text at address %u has no end", address);
    }
    return api_take_string(memory, address, (uint32_t)(end - start));
}

uint32_t api_give_bytes(guest_memory_t *memory, uint32_t address, uint32_t capacity, bytes_t value)
{
    uint8_t *room = guest_bytes(memory, address, capacity);
    if (value.size > capacity) {
        buffer_set(&api_caller()->cut_result, value);
    }
    if (value.size) {
        memmove(room, value.data, value.size < capacity ? value.size : capacity);
    }
    return (uint32_t)value.size;
}

uint32_t api_give_string(guest_memory_t *memory, uint32_t address, uint32_t capacity,
                         const char *value)
{
    return api_give_bytes(memory, address, capacity, bytes_of_text(value ? value : ""));
}

void api_give_vec2(guest_memory_t *memory, uint32_t address, cartc_vec2_t value)
{
    const float pair[] = {api_canonical_f32(value.x), api_canonical_f32(value.y)};
    memcpy(guest_bytes(memory, address, sizeof pair), pair, sizeof pair);
}

const char *api_read_string(char *field, size_t size)
{
    field[size - 1] = '\0';
    return field;
}

bytes_t api_read_bytes(const uint8_t *field, size_t size)
{
    return (bytes_t){field, size};
}

void api_write_bytes(uint8_t *field, size_t size, bytes_t value)
{
    size_t kept = value.size < size ? value.size : size;
    if (kept) {
        memmove(field, value.data, kept);
    }
    memset(field + kept, 0, size - kept);
}

void api_write_string(char *field, size_t size, const char *value)
{
    bytes_t text = bytes_of_text(value);
    if (text.size >= size) {
        text.size = size - 1;
        while (text.size && (text.data[text.size] & 0xC0) == 0x80) { /* keep characters whole */
            text.size--;
        }
    }
    api_write_bytes((uint8_t *)field, size, text);
}

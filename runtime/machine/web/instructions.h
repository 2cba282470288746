/* What changes in machine/instructions.h for a web page, where a guest's memory is a part of the
 * runtime's own. Nothing faults there, so each access is checked.
 *
 * cartc defines FIRST_MEMORY_PAGES and FIRST_MEMORY_GROWS. With them, most checks compare an
 * address with a constant. */
#pragma once

#undef FUNC_PROLOGUE
#undef PLACE
#undef LOAD
#undef LOAD_IN_HALVES
#undef STORE
#undef KEEP_STORES

/* One call serves all of a function's checks, which keeps the code small. */
#define DECLARE_OUT_OF_BOUNDS()         \
    if (0) {                            \
    out_of_bounds:                      \
        guest_trap(TRAP_MEMORY_BOUNDS); \
    }
#if IS_METERED
#define FUNC_PROLOGUE DECLARE_OUT_OF_BOUNDS() s64 fuel = CORE->fuel
#else
#define FUNC_PROLOGUE DECLARE_OUT_OF_BOUNDS()
#endif

#define PLACE(memory, offset, address) \
    (((memory) ? CORE->memories[memory].data : base) + (address) + (offset))

#define FIRST_MEMORY_SIZE ((u64)FIRST_MEMORY_PAGES * GUEST_PAGE_SIZE)
#define IS_ALWAYS_INSIDE(memory, end, address) \
    (!(memory) && (end) <= FIRST_MEMORY_SIZE && (address) <= (u32)(FIRST_MEMORY_SIZE - (end)))
#define CHECK_ACCESS(memory, end, address)                                                        \
    if (RARELY(!IS_ALWAYS_INSIDE(memory, end, address)) &&                                        \
        (!((memory) || FIRST_MEMORY_GROWS) || (address) + (end) > CORE->memories[memory].size)) { \
        goto out_of_bounds;                                                                       \
    }
/* A load that needs no pin has been proved not to trap. */
#define CHECK_LOAD_NONE(...)
#define CHECK_LOAD_INTEGER CHECK_ACCESS
#define CHECK_LOAD_FLOAT CHECK_ACCESS

#define LOAD(type, memory, offset, pin, result, address)             \
    CHECK_LOAD_##pin(memory, (u64)(offset) + sizeof(type), address); \
    result = AT(type, PLACE(memory, offset, address))
#define LOAD_IN_HALVES LOAD
#define STORE(type, memory, offset, address, value)              \
    CHECK_ACCESS(memory, (u64)(offset) + sizeof(type), address); \
    AT(type, PLACE(memory, offset, address)) = (type)(value)
#define KEEP_STORES()

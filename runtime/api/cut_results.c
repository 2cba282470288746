/* Lets a guest have the rest of a result without repeating a call that may have effects. */
#include "api/caller.h"
#include "api/declare.h"
#include "api/toolchain_imports.h"

static void copy_result(const api_caller_t *caller, cartc_buffer_t room)
{
    if (room.size) {
        api_write_bytes(room.data, room.size, buffer_bytes(&caller->cut_result));
    }
}

/* clang-format off */
CARTC_CLASS(cut_results, "cartc", api_caller_t, "What the bindings of host classes import.",
    METHOD(copy_result, copy_result, VOID, "Gives the last result of this frame that did not fit.",
           ARG(BUFFER, room, "Gets as much as fits, and then zeros.")))
/* clang-format on */

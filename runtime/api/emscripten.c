/* What a standalone module from Emscripten imports, beside WASI. */
#include "api/caller.h"
#include "api/declare.h"
#include "api/toolchain_imports.h"

/* clang-format off */
CARTC_CLASS(emscripten_standalone, "env", api_caller_t, "What Emscripten's library imports.",
    INLINE(emscripten_notify_memory_growth, VOID, "Does nothing: only JavaScript needs to be told.",
           BODY(), ARG(U32, memory, "Which one has grown.")))
/* clang-format on */

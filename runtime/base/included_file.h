/* Has the assembler put a file among a program's constants, which is far quicker than compiling an
 * array. It comes before a source file's other definitions. */
#pragma once

#include <stdint.h>

#ifdef __wasm__
#define IN_READ_ONLY_SECTION(name, lines) \
    ".section .rodata." name ",\"\",@\n" lines "\n.int8 0\n.size " name ", . - " name "\n.text"
#elif defined _WIN32
#define IN_READ_ONLY_SECTION(name, lines) ".section .rdata,\"dr\"\n" lines "\n.text"
#else
#define IN_READ_ONLY_SECTION(name, lines) ".pushsection .rodata\n" lines "\n.popsection"
#endif

/* The path is a string literal that the assembler can take as it is. */
#define INCLUDED_FILE(name, path)                                         \
    __asm__(IN_READ_ONLY_SECTION(#name, #name ": .incbin \"" path "\"")); \
    extern const uint8_t name[] __attribute__((visibility("hidden")))

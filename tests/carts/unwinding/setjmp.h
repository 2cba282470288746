/* Debian's C library for WebAssembly has none. The compiler replaces both calls. */
#pragma once

typedef struct {
    void *owner;
    int label;
} jmp_buf[1];

__attribute__((returns_twice)) int setjmp(jmp_buf place);
_Noreturn void longjmp(jmp_buf place, int value);

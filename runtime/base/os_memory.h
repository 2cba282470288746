/* Address space, page protection and the faults that it raises. */
#pragma once

#ifndef __wasm__
#include <setjmp.h>
#endif
#include <stddef.h>
#include <stdint.h>

#include "base/problem.h"

typedef enum { OS_READ_ONLY, OS_READ_WRITE } os_access_t;

/* Inaccessible address space that costs no memory. To find none is a fatal_error. */
uint8_t *os_reserve(size_t size);
void os_release(uint8_t *start, size_t size);
/* Pages count against the system's memory from when they are first made accessible. */
MUST_USE bool os_protect(uint8_t *start, size_t size, os_access_t access);
/* Gives the pages back to the system. They are inaccessible, and zero when next opened. */
void os_discard(uint8_t *start, size_t size);

/* What a thread runs in place of the code that it was in. It must not return, but may longjmp to a
 * landing that OS_SETJMP set. */
typedef void os_escape_t(void);

#ifdef __wasm__
/* In place of setjmp and longjmp, which WebAssembly lacks. os_try is false after an os_throw. */
bool os_try(void (*run)(void *context), void *context);
_Noreturn void os_throw(void);
#elif defined _WIN32
/* Given a frame, longjmp would unwind to it, and an escape has no caller to unwind through. */
#define OS_SETJMP(landing) _setjmp(landing, NULL)
#else
#define OS_SETJMP(landing) setjmp(landing)
#endif

/* The handler runs on the thread that faulted, even if that has run out of stack. If it returns
 * false, the fault goes to whoever handled faults before. Otherwise the access is retried, unless
 * it sets `escape`. False if the system has no room for a handler. */
bool os_catch_faults(bool (*on_fault)(void *address, os_escape_t **escape));
/* Removes the handler, unless a later one may be passing faults on to it. Then it stays, and so
 * does its code, even if the library that holds it is unloaded. */
void os_release_faults(void);

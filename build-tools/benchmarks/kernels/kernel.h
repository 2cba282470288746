/* A kernel is one file that defines `kernel`, linked with cart.c. The same source is compiled for
 * WebAssembly and natively. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __wasm__
#define IMPORT(module, name) __attribute__((import_module(module), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))
#else
#define IMPORT(module, name)
#define EXPORT(name)
#endif

IMPORT("env", "getInput") uint32_t get_input(void);
IMPORT("env", "setPosition") void set_position(float x, float y);

/* One frame's work. The result depends on all of it. */
uint32_t kernel(uint32_t seed);

static inline uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525u + 1013904223u;
    return *state >> 8;
}

static inline float random_unit(uint32_t *state)
{
    return (float)(int32_t)next_random(state) * 0x1p-24f;
}

/* A word from each of two rows of pixels, to work on both at once. */
#pragma once

#ifdef __x86_64__
#include <tmmintrin.h>
#elif defined __wasm__
#include <wasm_simd128.h>
#else
#include <arm_neon.h>
#endif

#include "consoles/wasm4/pixels.h"

typedef uint64_t row_pair_t __attribute__((vector_size(16)));
typedef uint8_t pair_bytes_t __attribute__((vector_size(16)));

/* Replaces each index, which must be under 16, by that byte of the table. */
ALWAYS_INLINE row_pair_t look_up(row_pair_t table, pair_bytes_t indices)
{
#ifdef __x86_64__
    return (row_pair_t)_mm_shuffle_epi8((__m128i)table, (__m128i)indices);
#elif defined __wasm__
    return (row_pair_t)wasm_i8x16_swizzle((v128_t)table, (v128_t)indices);
#else
    return (row_pair_t)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)indices);
#endif
}

/* With a `step` of 0, both are the same row. */
ALWAYS_INLINE void paint_pair(uint8_t *word, ptrdiff_t step, row_pair_t mask, row_pair_t colours)
{
    row_pair_t pixels = {load_u64(word), load_u64(word + step)};
    pixels ^= (pixels ^ colours) & mask;
    store_u64(word, pixels[0]);
    store_u64(word + step, pixels[1]);
}

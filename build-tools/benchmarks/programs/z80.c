/* z80ex emulates a Z80, which sorts bytes, copies them and scrambles the copy. */
#include "program.h"

#include <z80ex.h>

enum { INSTRUCTIONS = 1500000 };

static uint8_t memory[1 << 16] = {
    0x21, 0x00, 0x40, /* pass:  ld hl, 4000h */
    0x01, 0x00, 0xFF, /*        ld bc, FF00h */
    0x7E,             /* pair:  ld a, (hl) */
    0x23,             /*        inc hl */
    0xBE,             /*        cp (hl) */
    0xC4, 0x2F, 0x00, /*        call nz, order */
    0x10, 0xF8,       /*        djnz pair */
    0x21, 0x00, 0x40, /*        ld hl, 4000h */
    0x11, 0x00, 0x50, /*        ld de, 5000h */
    0x01, 0x00, 0x01, /*        ld bc, 100h */
    0xED, 0xB0,       /*        ldir */
    0xDD, 0x21, 0x00, /*        ld ix, 5000h */
    0x50,             /* */
    0xDD, 0x8E, 0x00, /* mix:   adc a, (ix) */
    0xCB, 0x07,       /*        rlc a */
    0xA8,             /*        xor b */
    0xDD, 0x77, 0x01, /*        ld (ix + 1), a */
    0xDD, 0x23,       /*        inc ix */
    0x10, 0xF3,       /*        djnz mix */
    0x6F,             /*        ld l, a */
    0x25,             /*        dec h */
    0x72,             /*        ld (hl), d */
    0x18, 0xD1,       /*        jr pass */
    0xD8,             /* order: ret c */
    0x5E,             /*        ld e, (hl) */
    0x77,             /*        ld (hl), a */
    0x2B,             /*        dec hl */
    0x73,             /*        ld (hl), e */
    0x23,             /*        inc hl */
    0xC9,             /*        ret */
};

static Z80EX_BYTE peek(Z80EX_CONTEXT *cpu, Z80EX_WORD address, int is_opcode, void *context)
{
    (void)cpu;
    (void)is_opcode;
    return ((uint8_t *)context)[address];
}

static void poke(Z80EX_CONTEXT *cpu, Z80EX_WORD address, Z80EX_BYTE value, void *context)
{
    (void)cpu;
    ((uint8_t *)context)[address] = value;
}

uint32_t kernel(uint32_t seed)
{
    for (int i = 0x4000; i < 0x4100; i++) {
        memory[i] = (uint8_t)next_random(&seed);
    }
    Z80EX_CONTEXT *cpu = z80ex_create(peek, memory, poke, memory, 0, 0, 0, 0, 0, 0);
    for (int i = 0; i < INSTRUCTIONS; i++) {
        seed += (uint32_t)z80ex_step(cpu);
    }
    z80ex_destroy(cpu);
    return sample(seed, memory, sizeof memory);
}

/* The least of a C and a C++ library that lets clang's own code for exceptions and setjmp run. */
#include "setjmp.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names. */

enum { CPP_TAG, LONGJMP_TAG };

__attribute__((import_name("trace"))) void trace(int text, int count, double first, double second,
                                                 double third, double fourth, double fifth);

void say(int number)
{
    trace(0, 1, number, 0, 0, 0, 0);
}

/* C++, with one exception at a time, which only a handler for its very type catches. */

struct {
    unsigned landing_pad;
    const unsigned char *table;
    unsigned selector;
} __wasm_lpad_context;
const void *_ZTVN10__cxxabiv117__class_type_infoE[4];
static long long thrown[8];
static const void *thrown_type;

void *__cxa_allocate_exception(unsigned long size)
{
    return size <= sizeof thrown ? thrown : 0;
}

void __cxa_throw(void *object, const void *type, void *destructor)
{
    (void)destructor;
    thrown_type = type;
    __builtin_wasm_throw(CPP_TAG, object);
}

void __cxa_rethrow(void)
{
    __builtin_wasm_throw(CPP_TAG, thrown);
}

void *__cxa_begin_catch(void *object)
{
    return object;
}

void __cxa_end_catch(void)
{
}

void _ZSt9terminatev(void)
{
    __builtin_trap();
}

/* The tables of a small function have one byte for each number. */
int _Unwind_CallPersonality(void *object)
{
    (void)object;
    const unsigned char *table = __wasm_lpad_context.table;
    const void *const *types_end = (const void *const *)(table + 3 + table[2]);
    const unsigned char *pads = table + 5;
    const unsigned char *action =
        pads + table[4] + pads[2 * __wasm_lpad_context.landing_pad + 1] - 1;
    __wasm_lpad_context.selector = types_end[-action[0]] == thrown_type ? action[0] : 0;
    return 0;
}

/* setjmp, as clang 19 and later lower it. */

void __wasm_setjmp(jmp_buf place, int label, void *owner)
{
    place->owner = owner;
    place->label = label;
}

int __wasm_setjmp_test(jmp_buf place, const void *owner)
{
    return place->owner == owner ? place->label : 0;
}

void __wasm_longjmp(void *place, int value)
{
    static struct {
        void *place;
        int value;
    } jump;
    jump.place = place;
    jump.value = value;
    __builtin_wasm_throw(LONGJMP_TAG, &jump);
}

/* And as earlier releases do, for one call of setjmp at a time. */

static int second_result;

void *malloc(unsigned long size)
{
    static unsigned block[16];
    return size <= sizeof block ? block : 0;
}

void free(void *block)
{
    (void)block;
}

void *saveSetjmp(jmp_buf place, int label, void *table, int size)
{
    place->label = label;
    place->owner = place;
    second_result = size;
    return table;
}

int testSetjmp(jmp_buf place, void *table, int size)
{
    (void)table;
    (void)size;
    return place->label;
}

int getTempRet0(void)
{
    return second_result;
}

void setTempRet0(int value)
{
    second_result = value;
}

/* NOLINTEND(bugprone-reserved-identifier) */

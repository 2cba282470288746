#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/alloc.h"
#include "base/pcg32.h"
#include "machine/instance.h"
#include "machine/state.h"

enum { MEMORY_COUNT = 2, MOST_PAGES = 12, IMAGE_COUNT = 4, ROUNDS = 6, STEPS = 300 };

static const guest_code_t code = {
    .memories = (const guest_limits_t[]){{1, MOST_PAGES}, {6, MOST_PAGES}},
    .memory_count = MEMORY_COUNT,
};

/* What a guest's memories should hold, kept without any of the machine's help. */
typedef struct {
    uint32_t pages[MEMORY_COUNT];
    uint8_t bytes[MEMORY_COUNT][MOST_PAGES * GUEST_PAGE_SIZE];
} model_t;

typedef struct {
    pcg32_t generator;
    guest_t *guests[2]; /* the first tracks its writes */
    model_t model;
    guest_image_t *images[IMAGE_COUNT];
    model_t imaged[IMAGE_COUNT];
} trial_t;

static uint32_t below(trial_t *trial, uint64_t count)
{
    return pcg32_below(&trial->generator, count);
}

/* Few places and values, so that pages often return to zero or to what an image holds. */
static void write_byte(trial_t *trial, uint32_t memory)
{
    size_t address = below(trial, trial->model.pages[memory]) * GUEST_PAGE_SIZE +
                     below(trial, 2) * (GUEST_PAGE_SIZE - 1);
    uint8_t value = (uint8_t)below(trial, 2);
    trial->model.bytes[memory][address] = value;
    for (size_t i = 0; i < COUNT_OF(trial->guests); i++) {
        guest_memory(trial->guests[i], memory)->data[address] = value;
    }
}

static void grow(trial_t *trial, uint32_t memory)
{
    uint32_t *pages = &trial->model.pages[memory];
    *pages += below(trial, MOST_PAGES - *pages + 1) / 2;
    for (size_t i = 0; i < COUNT_OF(trial->guests); i++) {
        guest_resize_memory(trial->guests[i], memory, *pages);
    }
}

static void capture(trial_t *trial, uint32_t slot)
{
    guest_image_free(trial->images[slot]);
    trial->images[slot] = guest_capture(trial->guests[below(trial, 4) == 0]);
    trial->imaged[slot] = trial->model;
}

static void restore(trial_t *trial, uint32_t slot)
{
    trial->model = trial->imaged[slot];
    for (size_t i = 0; i < COUNT_OF(trial->guests); i++) {
        guest_restore(trial->guests[i], trial->images[slot]);
    }
}

static void assert_memory_is_as_modelled(guest_t *guest, const model_t *model, uint32_t memory)
{
    static const uint8_t zeros[GUEST_PAGE_SIZE];
    assert_int_equal(guest_memory(guest, memory)->size, model->pages[memory] * GUEST_PAGE_SIZE);
    for (uint32_t page = 0; page < MOST_PAGES; page++) {
        const uint8_t *bytes = guest_page_in_use(guest, memory, page);
        const uint8_t *expected = model->bytes[memory] + page * GUEST_PAGE_SIZE;
        assert_false(memcmp(bytes ? bytes : zeros, expected, GUEST_PAGE_SIZE));
    }
}

static void take_step(trial_t *trial)
{
    uint32_t memory = below(trial, MEMORY_COUNT);
    uint32_t choice = below(trial, 16);
    if (choice < 8) {
        write_byte(trial, memory);
    } else if (choice < 9) {
        grow(trial, memory);
    } else if (choice < 11) {
        capture(trial, below(trial, IMAGE_COUNT));
    } else if (choice < 12) {
        restore(trial, below(trial, IMAGE_COUNT));
    } else {
        assert_int_equal(guest_hash(trial->guests[0]).memory, guest_hash(trial->guests[1]).memory);
        assert_memory_is_as_modelled(trial->guests[below(trial, 2)], &trial->model, memory);
    }
}

/* Later rounds get the address space of earlier ones from the pool, and need it clean. */
static void tracking_writes_changes_no_hash_or_image(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        trial_t *trial = alloc_zeroed(1, sizeof *trial);
        trial->generator = pcg32_seeded(seed, 0);
        for (uint32_t i = 0; i < MEMORY_COUNT; i++) {
            trial->model.pages[i] = code.memories[i].initial;
        }
        for (size_t i = 0; i < COUNT_OF(trial->guests); i++) {
            guest_config_t config = {.memory_limit = UINT32_MAX, .tracks_writes = i == 0};
            trial->guests[i] = guest_new(&code, &config);
        }
        for (uint32_t slot = 0; slot < IMAGE_COUNT; slot++) {
            capture(trial, slot);
        }
        for (int step = 0; step < STEPS; step++) {
            take_step(trial);
        }
        for (uint32_t slot = 0; slot < IMAGE_COUNT; slot++) {
            guest_image_free(trial->images[slot]);
        }
        guest_free(trial->guests[0]);
        guest_free(trial->guests[1]);
        free(trial);
        assert_int_equal(guest_image_total_size(), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracking_writes_changes_no_hash_or_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

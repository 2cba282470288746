#include "toy.h"

#include <zlib.h>

#include "base/alloc.h"
#include "base/cbor_items.h"

enum { SAVE_LIMIT = 64 };

toy_faults_t toy_faults;

typedef struct {
    guest_t *guest;
    uint64_t stirred;
    uint64_t frames;
    buffer_t saved_game;
    bool has_saved;
} toy_t;

static void *create(const console_setup_t *setup, problem_t *problem)
{
    (void)problem;
    toy_t *toy = alloc_zeroed(1, sizeof *toy);
    toy->guest = api_host_add_guest(setup->host, setup->cart->guests[0].code, toy, (log_sink_t){0});
    toy->stirred = hash64(setup->saved_game.data, setup->saved_game.size, setup->seed);
    for (size_t i = 0; i < setup->parameter_count; i++) {
        bytes_t value = setup->parameters[i].value;
        toy->stirred = hash64(value.data, value.size, toy->stirred);
    }
    return toy;
}

static void destroy(void *game)
{
    buffer_free(&((toy_t *)game)->saved_game);
    free(game);
}

static void boot(void *game, outcome_t *outcome)
{
    (void)game, (void)outcome;
}

static void step(void *game, bytes_t input, outcome_t *outcome)
{
    toy_t *toy = game;
    uint8_t command = input.size ? input.data[0] : 0;
    if (command == TOY_TRAP) {
        guest_kill(toy->guest, TRAP_UNREACHABLE, "");
        console_survived(false, toy->guest, outcome);
        return;
    }
    outcome->phase = command == TOY_END ? GAME_ENDED : GAME_RUNNING;
    if (command == TOY_SAVE && input.size <= SAVE_LIMIT) {
        buffer_set(&toy->saved_game, input);
        toy->has_saved = true;
    }
    /* The output depends on every page, and all of every page soon changes. */
    guest_memory_t *memory = guest_memory(toy->guest, 0);
    toy->frames++;
    for (size_t page = 0; page < memory->size / GUEST_PAGE_SIZE; page++) {
        uint8_t *cell = memory->data + page * GUEST_PAGE_SIZE + toy->frames % 16 * 4096;
        toy->stirred = hash64(input.data, input.size, toy->stirred ^ load_u64(cell));
        store_u64(cell, toy->stirred);
    }
    if (toy->frames - 1 == toy_faults.corrupted_frame && toy_faults.corrupted_frame) {
        memory->data[1000]++;
    }
}

static uint64_t output_hash(void *game)
{
    return ((toy_t *)game)->stirred;
}

static void sync_state(void *game, archive_t *archive)
{
    toy_t *toy = game;
    ARCHIVE_NUMBER(archive, &toy->stirred);
    if (!toy_faults.forgets_state) {
        ARCHIVE_NUMBER(archive, &toy->frames);
    }
    archive_buffer(archive, &toy->saved_game, SAVE_LIMIT);
}

static bool take_save(void *game, bytes_t *saved_game)
{
    toy_t *toy = game;
    bool has_saved = toy->has_saved;
    toy->has_saved = false;
    *saved_game = buffer_bytes(&toy->saved_game);
    return has_saved;
}

static const console_t toy_console = {
    .name = "toy",
    .create = create,
    .destroy = destroy,
    .boot = boot,
    .step = step,
    .output_hash = output_hash,
    .sync = sync_state,
    .save_limit = SAVE_LIMIT,
    .take_save = take_save,
};

static const guest_module_t module = {0};
static const guest_limits_t memory_limits = {TOY_PAGES, TOY_PAGES + 2};
static const guest_table_spec_t table = {{2, 8}, true};
static const guest_slot_t slots[] = {{SLOT_32, 7}, {SLOT_FUNCTION, 0}};
static const guest_code_t code = {
    .modules = &module,
    .memories = &memory_limits,
    .tables = &table,
    .slots = slots,
    .module_count = 1,
    .memory_count = 1,
    .table_count = 1,
    .slot_count = COUNT_OF(slots),
    .function_count = 3,
};
static const cart_guest_t guest = {.code = &code, .file_name = "toy.wasm"};

const cart_t toy_cart = {
    .console = &toy_console,
    .title = "Toy",
    .id = "toy",
    .identity = {.modules = {{1}}, .memory_limit = 1 << 20},
    .guests = &guest,
    .guest_count = 1,
};

void repair_checksums(bytes_t file, buffer_t *repaired)
{
    static const cbor_field_t no_fields[] = {{0}};
    for (bool is_header = true;; is_header = false) {
        cbor_cursor_t cursor = {.rest = file};
        if (is_header) {
            cbor_take_tag(&cursor);
            cbor_take_record(&cursor, no_fields, NULL);
        } else {
            cbor_take_array(&cursor);
            cbor_take_text(&cursor);
            cbor_take_tag(&cursor);
            cbor_take_bytes(&cursor);
        }
        size_t covered = file.size - cursor.rest.size;
        cbor_take_number(&cursor);
        if (cursor.failed) {
            buffer_add_bytes(repaired, file);
            return;
        }
        buffer_add(repaired, file.data, covered);
        cbor_add_number(repaired, crc32_z(0, file.data, covered));
        file = cursor.rest;
    }
}

/* Runs a guest from script_linker.c by commands on standard input, and answers each with a line:
 *
 *     reset                    a fresh instance
 *     instantiate MODULE       ok | trap KIND
 *     call EXPORT COUNT N...   ok and COUNT 64-bit slots | trap KIND
 *     state MODULE             the size and CRC-32 of its memory, and the fuel spent
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "machine/state.h"

enum { MOST_SLOTS = 2000 };

extern const guest_code_t guest;

static uint64_t next_number(void)
{
    const char *word = strtok(NULL, " \n");
    return word ? strtoull(word, NULL, 10) : 0;
}

static void answer(guest_t *instance, bool survived, const uint64_t *values, uint64_t count)
{
    if (!survived) {
        printf("trap %s\n", trap_kind_name(guest_last_trap(instance)->kind));
        guest_revive(instance);
        return;
    }
    printf("ok");
    for (size_t i = 0; i < count; i++) {
        printf(" %" PRIu64, values[i]);
    }
    printf("\n");
}

static void call(guest_t *instance)
{
    const char *name = strtok(NULL, " \n");
    const guest_export_t *export = guest_find(instance, name, GUEST_FUNCTION);
    export = export ? export : guest_find(instance, name, GUEST_GLOBAL);
    if (!export) {
        printf("no such export\n");
        return;
    }
    uint64_t count = next_number();
    uint64_t values[MOST_SLOTS];
    for (size_t i = 0; i < MOST_SLOTS; i++) {
        values[i] = next_number();
    }
    answer(instance, guest_call(instance, export, values), values, count);
}

/* Collects the heap, as a snapshot does, and makes sure that it would load. */
static void exercise_heap(guest_t *instance, const guest_config_t *config)
{
    buffer_t state = {0};
    archive_t archive = archive_saving_to(&state);
    guest_sync(instance, &archive);
    guest_t *copy = guest_new(&guest, config);
    archive = archive_loading_from(buffer_bytes(&state));
    guest_sync(copy, &archive);
    if (archive.error || guest_hash(copy).globals != guest_hash(instance).globals) {
        printf("its state does not load: %s\n", archive.error ? archive.error : "it has changed");
    }
    guest_free(copy);
    buffer_free(&state);
}

static void play(void *unused)
{
    (void)unused;
    const guest_config_t config = {.memory_limit = (uint64_t)1 << 40, .tracks_writes = true};
    guest_t *instance = guest_new(&guest, &config);
    char *line = NULL;
    for (size_t capacity; getline(&line, &capacity, stdin) > 0;) {
        const char *verb = strtok(line, " \n");
        if (!strcmp(verb, "reset")) {
            guest_free(instance);
            instance = guest_new(&guest, &config);
            printf("ok\n");
        } else if (!strcmp(verb, "instantiate")) {
            answer(instance, guest_instantiate_module(instance, (uint32_t)next_number()), NULL, 0);
        } else if (!strcmp(verb, "state")) {
            const guest_memory_t *memory = guest_module_memory(instance, (uint32_t)next_number());
            printf("%" PRIu64 " %lu %" PRId64 "\n", memory->size,
                   crc32_z(0, memory->data, memory->size), INT64_MAX - guest_fuel(instance));
        } else {
            call(instance);
        }
        if (guest.heap) {
            exercise_heap(instance, &config);
        }
        fflush(stdout);
    }
    free(line);
    guest_free(instance);
}

int main(void)
{
    os_thread_join(guest_thread_start(play, NULL));
    return 0;
}

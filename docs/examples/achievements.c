/* Achievements that outlast a run: cartc build game.wasm --host achievements.c
 *
 * They are kept in a text file, where a shipped game would call its store's library. Whatever
 * touches that file is EXTERNAL, so a replay unlocks nothing, and plays the same whatever the
 * person watching it has earned. */
#include <cartc/host.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 63 };

typedef enum { UNLOCK_NEW, UNLOCK_ALREADY_HELD, UNLOCK_FAILED } unlock_result_t;

typedef struct {
    uint32_t unlocked_now;
    char latest[LONGEST_NAME + 1];
} achievements_t;

static const char *file_path(void)
{
    const char *path = getenv("ACHIEVEMENTS_FILE");
    return path ? path : "achievements.txt";
}

static bool achievements_is_unlocked(const achievements_t *self, const char *name)
{
    (void)self;
    FILE *file = fopen(file_path(), "r");
    if (!file) {
        return false;
    }
    bool is_listed = false;
    char line[LONGEST_NAME + sizeof "\r\n"];
    while (!is_listed && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\r\n")] = '\0';
        is_listed = *line && !strcmp(line, name);
    }
    fclose(file);
    return is_listed;
}

static bool append_to_file(const char *name)
{
    FILE *file = fopen(file_path(), "a");
    if (!file) {
        return false;
    }
    bool is_written = fprintf(file, "%s\n", name) > 0;
    return fclose(file) == 0 && is_written;
}

static unlock_result_t achievements_unlock(achievements_t *self, const char *name)
{
    if (!*name || strlen(name) > LONGEST_NAME || strpbrk(name, "\r\n")) {
        cartc_refuse("an achievement's name is one line of 1 to %d bytes", LONGEST_NAME);
    }
    if (achievements_is_unlocked(self, name)) {
        return UNLOCK_ALREADY_HELD;
    }
    if (!append_to_file(name)) {
        cartc_log(LOG_WARN, "cannot write to %s", file_path());
        return UNLOCK_FAILED;
    }
    /* The replay also holds what an external call does to declared fields. */
    self->unlocked_now++;
    strncpy(self->latest, name, LONGEST_NAME);
    cartc_log(LOG_LOG, "Achievement unlocked: %s", name);
    return UNLOCK_NEW;
}

/* clang-format off */
CARTC_CLASS(achievements, "achievements", achievements_t, "What the player has earned, for good.",
    ENUM(unlock_result, unlock_result_t, "What came of an unlock.",
        VALUE(UNLOCK_NEW, "It was earned just now."),
        VALUE(UNLOCK_ALREADY_HELD, "The player had it already."),
        VALUE(UNLOCK_FAILED, "It could not be stored.")),
    EXTERNAL(METHOD(unlock, achievements_unlock, RETURNS(ENUM(unlock_result), "What came of it."),
        "Gives the player an achievement.",
        ARG(STRING, name, "One line of at most 63 bytes."))),
    EXTERNAL(METHOD(is_unlocked, achievements_is_unlocked, RETURNS(BOOL, "Whether it is held."),
        "Looks an achievement up.",
        ARG(STRING, name, "As given to unlock."))),
    STATE(unlocked_now, U32, "How many were earned in this run."),
    STATE(latest, STRING, "The last one earned in this run."),
    PROPERTY(unlocked_now, U32, "How many were earned in this run.",
        GET_BODY(return self->unlocked_now;)),
    PROPERTY(latest, STRING, "The last one earned in this run, or nothing.",
        GET_BODY(return self->latest;)))
/* clang-format on */

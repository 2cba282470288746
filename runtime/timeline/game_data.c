#include "timeline/game_data.h"

#include <inttypes.h>
#include <stdio.h>

/* As text, since many JSON readers would round 64 bits. */
static void set_hash(json_t *object, const char *key, uint64_t hash)
{
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    json_object_set_new_nocheck(object, key, json_string_nocheck(text));
}

json_t *game_data_new(game_t *game)
{
    json_t *data = json_object();
    if (!game->console->commands) {
        json_object_set_new_nocheck(data, "frame", json_integer((json_int_t)game->frame));
        set_hash(data, "output_hash", game->output_hash);
        set_hash(data, "state_hash", game_state_hash(game));
    }
    if (game->console->describe) {
        game->console->describe(game->state, data);
    }
    return data;
}

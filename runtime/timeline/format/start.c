#include "timeline/format/start.h"

void start_encode(const game_start_t *start, start_chunk_t *chunk, buffer_t *parameters)
{
    if (start->parameters.count) {
        cbor_add_array(parameters, start->parameters.count);
    }
    for (size_t i = 0; i < start->parameters.count; i++) {
        cbor_add_array(parameters, 2);
        cbor_add_bytes(parameters, bytes_of_text(start->parameters.items[i].name));
        cbor_add_bytes(parameters, start->parameters.items[i].value);
    }
    chunk->seed = start->seed;
    chunk->behaviour = start->behaviour;
    chunk->parameters = buffer_bytes(parameters);
    chunk->saved_game = start->saved_game;
}

static bool decode_parameters(bytes_t encoded, game_start_t *start)
{
    cbor_cursor_t cursor = {.rest = encoded};
    uint64_t count = encoded.size ? cbor_take_array(&cursor) : 0;
    cursor.failed |= count > PARAMETER_LIMIT;
    for (uint64_t i = 0; i < count && !cursor.failed; i++) {
        cursor.failed |= cbor_take_array(&cursor) != 2;
        bytes_t name = cbor_take_bytes(&cursor);
        cursor.failed |= name.size && memchr(name.data, 0, name.size);
        parameter_list_add(&start->parameters, name, cbor_take_bytes(&cursor));
    }
    return !cursor.failed;
}

bool start_read(container_t *file, const chunk_type_t *type, start_chunk_t *chunk,
                game_start_t *start, problem_t *problem)
{
    *chunk = (start_chunk_t){0};
    if (!container_read(file, type, chunk, problem)) {
        return false;
    }
    if (chunk->frame > GAME_FRAME_LIMIT || chunk->first_frame > chunk->frame) {
        return container_damaged(file, problem, "its frame number is out of range");
    }
    game_start_t borrowed = {
        .seed = chunk->seed, .saved_game = chunk->saved_game, .first_frame = chunk->first_frame};
    if (!behaviour_from_file(chunk->behaviour, file->path, &borrowed.behaviour, problem)) {
        return false;
    }
    *start = game_start_copy(&borrowed);
    if (!decode_parameters(chunk->parameters, start)) {
        game_start_free(start);
        return container_damaged(file, problem, "its parameters are malformed");
    }
    return true;
}

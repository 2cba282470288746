#include "timeline/format/frames.h"

/* Input is coded against that of the frame before, so that an hour of a moving mouse stays small.
 * The first byte of each code says which kind it is. */
enum {
    CODE_REPEAT = 0x00, /* plus one less than the number of frames */
    CODE_SHORT = 0x40,  /* plus the size of the input that follows */
    CODE_LONG = 0x7F,   /* then a 32-bit size and the input */
    CODE_PATCH = 0x80,  /* plus a bit for each of the first bytes that changes; those follow */
    PATCH_REACH = 7,
    HASH_SIZE = 4,
    SAVE_SIZE = 1 + HASH_SIZE, /* the frame's place in its chunk, and a hash */
    BATCH_SIZE_LIMIT = 1 << 16,
};

_Static_assert((int)FRAMES_PER_SECOND <= (int)CODE_SHORT, "one repeat must cover a batch");

static uint32_t folded(uint64_t hash)
{
    return (uint32_t)(hash ^ hash >> 32);
}

static uint32_t save_hash_of(const game_t *game)
{
    const buffer_t *saved = &game->saved_game;
    return game->has_just_changed_save ? folded(hash64(saved->data, saved->size, 0)) | 1 : 0;
}

frame_t frame_of_game(const game_t *game, bytes_t input)
{
    bool trapped = game->outcome.phase == GAME_TRAPPED;
    return (frame_t){
        .number = game->frame - (!trapped && game->frame),
        .is_restart = game->has_just_restarted,
        .input = input,
        .external = game->external,
        .hash = trapped ? 0 : folded(game->output_hash),
        .save_hash = save_hash_of(game),
        .trap = trapped ? game->outcome.trap.kind : TRAP_NONE,
        .ended = game->outcome.phase == GAME_ENDED,
    };
}

static bool add_patch(buffer_t *out, bytes_t before, bytes_t input)
{
    size_t reach = input.size < PATCH_REACH ? input.size : PATCH_REACH;
    if (before.size != input.size ||
        memcmp(before.data + reach, input.data + reach, input.size - reach) != 0) {
        return false;
    }
    size_t code = out->size;
    buffer_add_byte(out, CODE_PATCH);
    for (size_t i = 0; i < reach; i++) {
        if (input.data[i] != before.data[i]) {
            out->data[code] |= (uint8_t)(1 << i);
            buffer_add_byte(out, input.data[i]);
        }
    }
    return true;
}

static void add_whole(buffer_t *out, bytes_t input)
{
    if (input.size < CODE_LONG - CODE_SHORT) {
        buffer_add_byte(out, (uint8_t)(CODE_SHORT + input.size));
    } else {
        buffer_add_byte(out, CODE_LONG);
        store_u32(buffer_extend(out, sizeof(uint32_t)), (uint32_t)input.size);
    }
    buffer_add_bytes(out, input);
}

static void add_input(frame_batch_t *batch, bytes_t input)
{
    bytes_t before = buffer_bytes(&batch->last_input);
    bool is_repeat = bytes_equal(before, input);
    if (is_repeat && batch->ends_in_repeat) {
        batch->input.data[batch->input.size - 1]++;
    } else if (is_repeat) {
        buffer_add_byte(&batch->input, CODE_REPEAT);
    } else {
        if (!add_patch(&batch->input, before, input)) {
            add_whole(&batch->input, input);
        }
        buffer_set(&batch->last_input, input);
    }
    batch->ends_in_repeat = is_repeat;
}

void frame_batch_add(frame_batch_t *batch, const frame_t *frame)
{
    if (!batch->count) {
        batch->first = frame->number;
        batch->starts_with_restart = frame->is_restart;
    }
    if (frame->save_hash) {
        buffer_add_byte(&batch->saves, (uint8_t)batch->count);
        store_u32(buffer_extend(&batch->saves, HASH_SIZE), frame->save_hash);
    }
    add_input(batch, frame->input);
    store_u32(buffer_extend(&batch->hashes, HASH_SIZE), frame->hash);
    cbor_add_bytes(&batch->external, frame->external);
    batch->trap = frame->trap;
    batch->ended = frame->ended;
    batch->count++;
}

bool frame_batch_is_full(const frame_batch_t *batch)
{
    return batch->count == FRAMES_PER_SECOND || batch->trap || batch->ended ||
           batch->input.size + batch->external.size > BATCH_SIZE_LIMIT;
}

void frame_batch_encode(const frame_batch_t *batch, const chunk_type_t *type, buffer_t *out)
{
    buffer_t external = {0};
    bool has_results = batch->external.size > batch->count; /* an empty one takes a byte */
    if (has_results) {
        cbor_add_array(&external, batch->count);
        buffer_add_bytes(&external, buffer_bytes(&batch->external));
    }
    frames_chunk_t chunk = {
        .first = batch->first,
        .restart = batch->starts_with_restart,
        .input = buffer_bytes(&batch->input),
        .hashes = buffer_bytes(&batch->hashes),
        .external = buffer_bytes(&external),
        .saves = buffer_bytes(&batch->saves),
        .trap = batch->trap,
        .ended = batch->ended,
    };
    container_add_chunk(out, type, &chunk);
    buffer_free(&external);
}

void frame_batch_copy(frame_batch_t *to, const frame_batch_t *from)
{
    buffer_set(&to->input, buffer_bytes(&from->input));
    buffer_set(&to->hashes, buffer_bytes(&from->hashes));
    buffer_set(&to->external, buffer_bytes(&from->external));
    buffer_set(&to->last_input, buffer_bytes(&from->last_input));
    buffer_set(&to->saves, buffer_bytes(&from->saves));
    to->first = from->first;
    to->starts_with_restart = from->starts_with_restart;
    to->count = from->count;
    to->ends_in_repeat = from->ends_in_repeat;
    to->trap = from->trap;
    to->ended = from->ended;
}

void frame_batch_clear(frame_batch_t *batch)
{
    frame_batch_copy(batch, &(frame_batch_t){0});
}

void frame_batch_free(frame_batch_t *batch)
{
    buffer_free(&batch->input);
    buffer_free(&batch->hashes);
    buffer_free(&batch->external);
    buffer_free(&batch->saves);
    buffer_free(&batch->last_input);
}

bool frame_cursor_open(frame_cursor_t *cursor, container_t *file, const chunk_type_t *type,
                       problem_t *problem)
{
    buffer_truncate(&cursor->last_input, 0);
    *cursor = (frame_cursor_t){.is_boot = type == &chunk_boot, .last_input = cursor->last_input};
    frames_chunk_t chunk = {0};
    if (!container_read(file, type, &chunk, problem)) {
        return false;
    }
    size_t count = chunk.hashes.size / HASH_SIZE;
    cursor->external.rest = chunk.external;
    bool is_sound = count && chunk.hashes.size % HASH_SIZE == 0 &&
                    (!cursor->is_boot || count == 1) && chunk.trap < TRAP_KIND_COUNT &&
                    !(chunk.trap && chunk.ended) &&
                    (!chunk.external.size || cbor_take_array(&cursor->external) == count);
    if (is_sound) {
        cursor->chunk = chunk;
    }
    return is_sound || container_damaged(file, problem, "its frames are inconsistent");
}

bool frame_cursor_has_more(const frame_cursor_t *cursor)
{
    return cursor->chunk.hashes.size;
}

static bool take_bytes(bytes_t *from, size_t size, bytes_t *taken)
{
    if (size > from->size) {
        return false;
    }
    *taken = (bytes_t){from->data, size};
    *from = (bytes_t){from->data + size, from->size - size};
    return true;
}

static bool take_patch(bytes_t *codes, unsigned code, buffer_t *input)
{
    for (size_t i = 0; i < PATCH_REACH; i++) {
        bytes_t byte;
        if (code >> i & 1) {
            if (i >= input->size || !take_bytes(codes, 1, &byte)) {
                return false;
            }
            input->data[i] = byte.data[0];
        }
    }
    return true;
}

static bool take_input(frame_cursor_t *cursor)
{
    if (cursor->repeats) {
        cursor->repeats--;
        return true;
    }
    bytes_t *codes = &cursor->chunk.input;
    bytes_t part;
    if (!take_bytes(codes, 1, &part)) {
        return false;
    }
    unsigned code = part.data[0];
    if (code < CODE_SHORT) {
        cursor->repeats = code;
        return true;
    }
    if (code >= CODE_PATCH) {
        return take_patch(codes, code, &cursor->last_input);
    }
    bool is_long = code == CODE_LONG;
    if ((is_long && !take_bytes(codes, sizeof(uint32_t), &part)) ||
        !take_bytes(codes, is_long ? load_u32(part.data) : code - CODE_SHORT, &part)) {
        return false;
    }
    buffer_set(&cursor->last_input, part);
    return true;
}

static uint32_t take_save_hash(frame_cursor_t *cursor)
{
    bytes_t *saves = &cursor->chunk.saves;
    bytes_t save;
    bool is_next = saves->size && saves->data[0] == cursor->taken;
    return is_next && take_bytes(saves, SAVE_SIZE, &save) ? load_u32(save.data + 1) : 0;
}

bool frame_cursor_take(frame_cursor_t *cursor, frame_t *frame)
{
    frames_chunk_t *chunk = &cursor->chunk;
    bytes_t hash;
    if (!take_bytes(&chunk->hashes, HASH_SIZE, &hash) || !(cursor->is_boot || take_input(cursor))) {
        return false;
    }
    bool is_last = !chunk->hashes.size;
    *frame = (frame_t){
        .number = chunk->first + cursor->taken,
        .is_restart = chunk->restart && !cursor->taken,
        .input = buffer_bytes(&cursor->last_input),
        .external = chunk->external.size ? cbor_take_bytes(&cursor->external) : (bytes_t){0},
        .hash = load_u32(hash.data),
        .save_hash = take_save_hash(cursor),
        .trap = is_last ? (trap_kind_t)chunk->trap : TRAP_NONE,
        .ended = is_last && chunk->ended,
    };
    cursor->taken++;
    return !cursor->external.failed &&
           !(is_last && (cursor->repeats || chunk->input.size || chunk->saves.size));
}

#include "player/explore/novelty.h"

#include "consoles/exploring.h"

enum {
    LINE = 64,
    WORDS_IN_LINE = LINE / 4,
    MOST_SEARCHED = 16 << 20, /* bytes, over all memories */
    SEARCHED_PER_LOOK = 2048, /* on average */
};

typedef struct {
    uint8_t seen[4][32]; /* a bit for each value of each byte */
    int32_t lowest[3];   /* of each half, and of the whole */
    int32_t highest[3];
} word_t;

typedef struct watched_line {
    uint32_t memory;
    uint32_t address;
    uint8_t last[LINE];
    uint8_t mask[LINE]; /* 0 for noise */
    word_t words[WORDS_IN_LINE];

    uint8_t trial[2][LINE];
    uint32_t trial_count;
    uint32_t changed_alike[LINE];
    bool follows_input[LINE];
} line_t;

typedef struct unwatched_memory {
    buffer_t first; /* as it was when first seen */
    buffer_t is_watched;
} memory_t;

static guest_t *guest_of(const game_t *game)
{
    return api_host_guest(game->host, 0);
}

static void watch(novelty_t *novelty, uint32_t memory, uint32_t address, const uint8_t *first)
{
    line_t *line = alloc_zeroed(1, sizeof *line);
    line->memory = memory;
    line->address = address;
    memcpy(line->last, first, LINE);
    memset(line->mask, UINT8_MAX, LINE);
    for (size_t i = 0; i < WORDS_IN_LINE; i++) {
        for (size_t part = 0; part < 3; part++) {
            line->words[i].lowest[part] = INT32_MAX;
            line->words[i].highest[part] = INT32_MIN;
        }
    }
    ARRAY_PUSH(&novelty->lines, line);
}

/* A cart's first variables may share a line with the console's own. */
static void watch_changed_lines(novelty_t *novelty, const game_t *game, uint32_t index)
{
    const guest_memory_t *now = guest_memory(guest_of(game), index);
    memory_t *memory = &novelty->memories[index];
    size_t share = MOST_SEARCHED / novelty->memory_count;
    size_t size = (now->size < share ? now->size : share) / LINE * LINE;
    if (size > memory->first.size) {
        size_t old_size = memory->first.size;
        buffer_add(&memory->first, now->data + old_size, size - old_size);
        memset(buffer_extend(&memory->is_watched, (size - old_size) / LINE), 0,
               (size - old_size) / LINE);
    }
    const struct console_exploring *exploring = game->console->exploring;
    size_t own = exploring && !index ? exploring->own_memory : 0;
    for (size_t at = own / LINE * LINE; at < size; at += LINE) {
        if (memcmp(now->data + at, memory->first.data + at, LINE) != 0 &&
            !memory->is_watched.data[at / LINE] &&
            novelty->lines.count < NOVELTY_MOST_WORDS / WORDS_IN_LINE) {
            memory->is_watched.data[at / LINE] = true;
            watch(novelty, index, (uint32_t)at, memory->first.data + at);
            memset(novelty->lines.items[novelty->lines.count - 1]->mask, 0,
                   at < own ? own - at : 0);
        }
    }
}

/* Searching costs as much as memory is large, so a large one is searched less often. */
static void search(novelty_t *novelty, const game_t *game, bool is_notable)
{
    if (!novelty->memories) {
        novelty->memory_count = guest_memory_count(guest_of(game));
        novelty->memories = alloc_zeroed(novelty->memory_count, sizeof(memory_t));
    }
    size_t cost = 0;
    for (uint32_t i = 0; i < novelty->memory_count; i++) {
        cost += novelty->memories[i].first.size;
    }
    novelty->credit += SEARCHED_PER_LOOK;
    if (is_notable || novelty->credit >= cost) {
        novelty->credit = 0;
        for (uint32_t i = 0; i < novelty->memory_count; i++) {
            watch_changed_lines(novelty, game, i);
        }
    }
}

static bool is_novel(word_t *word, uint32_t value)
{
    bool novel = false;
    for (size_t i = 0; i < 4; i++) {
        uint8_t byte = (uint8_t)(value >> 8 * i);
        novel |= !(word->seen[i][byte / 8] >> byte % 8 & 1);
        word->seen[i][byte / 8] |= (uint8_t)(1 << byte % 8);
    }
    const int32_t parts[] = {(int16_t)value, (int16_t)(value >> 16), (int32_t)value};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        novel |= parts[i] < word->lowest[i] || parts[i] > word->highest[i];
        word->lowest[i] = parts[i] < word->lowest[i] ? parts[i] : word->lowest[i];
        word->highest[i] = parts[i] > word->highest[i] ? parts[i] : word->highest[i];
    }
    return novel;
}

/* NULL if the memory has not grown that far in this state. */
static const uint8_t *bytes_of(const line_t *line, guest_t *guest)
{
    return guest_range(guest_memory(guest, line->memory), line->address, LINE);
}

void novelty_look(novelty_t *novelty, game_t *game, bool is_notable)
{
    search(novelty, game, is_notable);
    novelty->novel.count = 0;
    guest_t *guest = guest_of(game);
    for (size_t i = 0; i < novelty->lines.count; i++) {
        line_t *line = novelty->lines.items[i];
        const uint8_t *now = bytes_of(line, guest);
        if (!now || !memcmp(now, line->last, LINE)) {
            continue;
        }
        for (size_t j = 0; j < WORDS_IN_LINE; j++) {
            uint32_t mask = load_u32(line->mask + 4 * j);
            uint32_t value = load_u32(now + 4 * j) & mask;
            if (value != (load_u32(line->last + 4 * j) & mask) &&
                is_novel(&line->words[j], value)) {
                ARRAY_PUSH(&novelty->novel, (uint32_t)(i * WORDS_IN_LINE + j));
            }
        }
        memcpy(line->last, now, LINE);
    }
}

static void conclude_trial(line_t *line, const uint8_t *second_end, size_t own_size)
{
    line->trial_count++;
    for (size_t i = own_size; i < LINE; i++) {
        line->follows_input[i] |= second_end[i] != line->trial[TRIAL_FIRST_END][i];
        line->changed_alike[i] += second_end[i] != line->trial[TRIAL_START][i];
        /* The higher bytes of a timer change too seldom to be known by that alone. */
        bool is_frequent = line->changed_alike[i] >= 4 + line->trial_count / 16;
        bool is_carry = i % 4 && !line->mask[i - 1] && line->changed_alike[i];
        bool is_noise = !line->follows_input[i] && (is_frequent || is_carry);
        line->mask[i] = is_noise ? 0 : UINT8_MAX;
    }
}

void novelty_try(novelty_t *novelty, game_t *game, trial_stage_t stage)
{
    const struct console_exploring *exploring = game->console->exploring;
    for (size_t i = 0; i < novelty->lines.count; i++) {
        line_t *line = novelty->lines.items[i];
        const uint8_t *now = bytes_of(line, guest_of(game));
        size_t own = exploring && !line->memory ? exploring->own_memory : 0;
        if (now && stage == TRIAL_SECOND_END) {
            conclude_trial(line, now, line->address < own ? own - line->address : 0);
        } else if (now) {
            memcpy(line->trial[stage], now, LINE);
        }
    }
}

void novelty_free(novelty_t *novelty)
{
    for (size_t i = 0; i < novelty->lines.count; i++) {
        free(novelty->lines.items[i]);
    }
    for (uint32_t i = 0; i < novelty->memory_count; i++) {
        buffer_free(&novelty->memories[i].first);
        buffer_free(&novelty->memories[i].is_watched);
    }
    free(novelty->lines.items);
    free(novelty->memories);
    free(novelty->novel.items);
}

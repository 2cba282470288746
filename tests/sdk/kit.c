/* A host class with every kind of member and every type, in both directions. */
#include <cartc/host.h>

#include <inttypes.h>
#include <stdio.h>

typedef enum { MEDAL_GOLD = 1, MEDAL_SILVER, THIRD_PLACE = -7 } medal_t;
typedef enum { SIDE_LEFT, SIDE_RIGHT } side_t;
enum { EXTERIOR = 1, DOOR = 2, SECRET = INT32_MIN };

typedef struct {
    int32_t score;
    char name[8];
    cartc_vec2_t position;
    medal_t best;
    uint8_t key[4];
    uint16_t history[3];
    char reply[64];
    uint32_t tags;
} kit_t;

static void kit_start(kit_t *self)
{
    self->score = 5;
    self->best = MEDAL_SILVER;
    cartc_log(LOG_INFO, "started");
}

static void kit_finish(const kit_t *self)
{
    cartc_log(LOG_INFO, "finished with %d", self->score);
}

static medal_t kit_better(const kit_t *self, medal_t medal)
{
    (void)self;
    return medal == THIRD_PLACE ? MEDAL_SILVER : MEDAL_GOLD;
}

static const char *kit_greet(kit_t *self, const char *name)
{
    snprintf(self->reply, sizeof self->reply, "hello, %s", name);
    return self->reply;
}

static uint32_t kit_fill(kit_t *self, cartc_buffer_t room)
{
    for (size_t i = 0; i < room.size; i++) {
        room.data[i] = (uint8_t)(self->score + (int)i);
    }
    return (uint32_t)room.size;
}

static int64_t kit_doubled(const kit_t *self)
{
    return 2 * (int64_t)self->score;
}

static void kit_set_doubled(kit_t *self, int64_t value)
{
    self->score = (int32_t)(value / 2);
}

static void kit_dump(kit_t *self, cartc_bytes_t data)
{
    for (size_t i = 0; i < data.size && 2 * i + 2 < sizeof self->reply; i++) {
        snprintf(self->reply + 2 * i, 3, "%02x", data.data[i]);
    }
    cartc_log(LOG_LOG, "bytes %s", data.size ? self->reply : "");
}

/* clang-format off */
CARTC_CLASS(kit, "test:kit", kit_t, "Tries everything, even */ and <b> | in its documentation.",
    START(kit_start),
    FINISH(kit_finish),
    CONSTANT(LOWEST, -3, "A negative constant."),
    CONSTANT_OF(U64, WIDEST, -1, "All 64 bits."),
    ENUM(medal, medal_t, "How well it went.",
        VALUE(MEDAL_GOLD, "First."),
        VALUE(MEDAL_SILVER, "Second."),
        VALUE_AS(THIRD_PLACE, MEDAL_BRONZE, "Third, by another name.")),
    ENUM(side, side_t, "Stored in two sizes.", VALUE(SIDE_LEFT, "One."), VALUE(SIDE_RIGHT, "Other.")),
    LAYOUT(record, "Packed, with nothing aligned.",
        ARG(U8, tag, "One byte."),
        ARG(I32, amount, "At an odd address."),
        ARRAY(U8, mark, 2, "Two bytes."),
        ARG(ENUM(side), wide, "Four bytes."),
        ARG(ENUM8(side), narrow, "One byte.")),
    INLINE(numbers, VOID, "Logs one of each.",
        BODY(cartc_log(LOG_LOG, "%d %d %d %d %d %u %" PRId64 " %" PRIu64 " %g %g %d",
                       a, b, i3, of, e, f, g, h, i, j, type);),
        ARG(I8, a, "A."), ARG(U8, b, "B."),
        ARG(I16, i3, "A type in Zig."), ARG(U16, of, "A keyword in AssemblyScript."),
        ARG(I32, e, "E."), ARG(U32, f, "F."), ARG(I64, g, "G."), ARG(U64, h, "H."),
        ARG(F32, i, "I."), ARG(F64, j, "J."), ARG(BOOL, type, "A keyword in some languages.")),
    INLINE(report, VOID, "Logs a number.", BODY(cartc_log(LOG_LOG, "%.17g", number);),
        ARG(F64, number, "Any.")),
    INLINE(say, VOID, "Logs text.", BODY(cartc_log(LOG_LOG, "%.*s", BYTES_ARGS(text));),
        ARG(TEXT, text, "Counted.")),
    INLINE(loop, RETURNS(I8, "Its negation."), "Is named as a keyword.",
        BODY(return (int8_t)-report;), ARG(I8, report, "Is named as a function.")),
    INLINE(isOdd, RETURNS(BOOL, "Whether it is."), "Tests a number.", BODY(return number & 1;),
        ARG(U32, number, "Any.")),
    INLINE(swap, RETURNS(VEC2, "The other way round."), "Swaps a pair.",
        BODY(return (cartc_vec2_t){pair.y, pair.x};), ARG(VEC2, pair, "Any.")),
    METHOD(dump, kit_dump, VOID, "Logs bytes.", ARG(BYTES, data, "Any.")),
    METHOD(better, kit_better, RETURNS(ENUM(medal), "The next one up."), "Promotes a medal.",
        ARG(ENUM(medal), medal, "Any.")),
    METHOD(greet, kit_greet, RETURNS(STRING, "The greeting."), "Greets.", ARG(STRING, name, "Whom.")),
    METHOD(fill, kit_fill, RETURNS(U32, "The bytes written."), "Counts up from the score.",
        ARG(BUFFER, room, "Where to.")),
    VARIABLE(score, I32, "The score."),
    VARIABLE(name, STRING, "Up to seven bytes."),
    VARIABLE(position, VEC2, "A place."),
    VARIABLE(best, ENUM(medal), "A medal."),
    VARIABLE(key, BYTES, "Four bytes."),
    STATE(history, U16, "Only in snapshots."),
    PROPERTY(doubled, I64, "Twice the score.", GET(kit_doubled), SET(kit_set_doubled)),
    PROPERTY(half, F32, "Half of the score.", GET_BODY(return (float)self->score / 2;),
        SET_BODY(self->score = (int32_t)(2 * value);)),
    PROPERTY(negated, I32, "Read-only.", GET_BODY(return -self->score;)),
    FLAGS(tags, uint32_t, "What a place has.",
        VALUE(EXTERIOR, "Sky."), VALUE(DOOR, "A way out."), VALUE(SECRET, "The highest bit.")),
    VARIABLE(tags, FLAGS(tags), "Any of them."),
    INLINE(ticket, RETURNS(STRING, "The score, padded."), "Adds one to the score.",
        BODY(static char text[5000]; snprintf(text, sizeof text, "%4000d", ++self->score); return text;)),
)
/* clang-format on */

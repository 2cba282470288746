/* What a WASM-4 cart imports, exports and finds in memory, and the checks on what it passes. */
#include "api/declare.h"
#include "base/text.h"
#include "consoles/wasm4/trace.h"
#include "consoles/wasm4/wasm4.h"

/* A negative size is a huge one, and so traps. */
static bytes_t cart_bytes(const wasm4_t *game, api_pointer_t start, int32_t size)
{
    return (bytes_t){guest_bytes(&game->memory, start.address, (uint32_t)size), (uint32_t)size};
}

static void draw_part(wasm4_t *game, api_pointer_t sprite, int32_t x, int32_t y, int32_t width,
                      int32_t height, int32_t source_x, int32_t source_y, int32_t stride,
                      uint32_t flags)
{
    cart_bytes(game, sprite, 0);
    wasm4_blit(game->memory.data, &(wasm4_blit_t){sprite.address, x, y, width, height, source_x,
                                                  source_y, stride, flags});
}

static void draw_text(wasm4_t *game, api_pointer_t text, int32_t x, int32_t y)
{
    bytes_t rest = {cart_bytes(game, text, 0).data, game->memory.size - text.address};
    wasm4_text(game->memory.data, &game->font, rest, 1, x, y);
}

static void draw_text_8(wasm4_t *game, api_pointer_t text, int32_t size, int32_t x, int32_t y)
{
    wasm4_text(game->memory.data, &game->font, cart_bytes(game, text, size), 1, x, y);
}

static void draw_text_16(wasm4_t *game, api_pointer_t text, int32_t size, int32_t x, int32_t y)
{
    if (text.address % 2) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "textUtf16 was given the odd address %u",
                           text.address);
    }
    wasm4_text(game->memory.data, &game->font, cart_bytes(game, text, size & ~1), 2, x, y);
}

static void play_tone(wasm4_t *game, uint32_t frequency, uint32_t duration, uint32_t volume,
                      uint32_t flags)
{
    unsigned channel = flags % WASM4_CHANNEL_COUNT;
    game->tones.on_channel[channel] =
        (wasm4_tone_t){frequency, duration, volume & 0xffff, flags & WASM4_TONE_FLAGS};
    game->tones.channels |= (uint8_t)(1 << channel);
}

static uint32_t transfer_size(const char *call, int32_t size, uint32_t most)
{
    if (size < 0) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "%s was given the negative size %d", call, size);
    }
    return (uint32_t)size < most ? (uint32_t)size : most;
}

static uint32_t read_disk(wasm4_t *game, api_pointer_t to, int32_t size)
{
    uint32_t count = transfer_size("diskr", size, game->disk.size);
    memcpy(guest_bytes(&game->memory, to.address, count), game->disk.bytes, count);
    return count;
}

static uint32_t write_disk(wasm4_t *game, api_pointer_t from, int32_t size)
{
    uint32_t count = transfer_size("diskw", size, WASM4_DISK_SIZE);
    memcpy(game->disk.bytes, guest_bytes(&game->memory, from.address, count), count);
    game->disk.size = count;
    game->wrote_disk = true;
    return count;
}

static void log_utf16(wasm4_t *game, bytes_t text)
{
    buffer_truncate(&game->trace_utf8, 0);
    text_add_utf16(&game->trace_utf8, text);
    api_log(LOG_LOG, buffer_bytes(&game->trace_utf8));
}

static void trace_string(wasm4_t *game, api_pointer_t text)
{
    buffer_truncate(&game->trace_utf16, 0);
    wasm4_trace_string(&game->trace_utf16, &game->memory, text.address);
    log_utf16(game, buffer_bytes(&game->trace_utf16));
}

static void trace_format(wasm4_t *game, api_pointer_t format, api_pointer_t arguments)
{
    buffer_truncate(&game->trace_utf16, 0);
    wasm4_trace_format(&game->trace_utf16, &game->memory, format.address, arguments.address);
    log_utf16(game, buffer_bytes(&game->trace_utf16));
}

static void trace_8(wasm4_t *game, api_pointer_t text, int32_t size)
{
    buffer_truncate(&game->trace_utf8, 0);
    text_add_utf8(&game->trace_utf8, cart_bytes(game, text, size));
    api_log(LOG_LOG, buffer_bytes(&game->trace_utf8));
}

static void trace_16(wasm4_t *game, api_pointer_t text, int32_t size)
{
    log_utf16(game, cart_bytes(game, text, size));
}

/* clang-format off */
CARTC_CLASS(wasm4, "env", wasm4_t,
    "A 160 x 160 screen in four colours, four sound channels, four pads, a mouse and a small disk.",

    EXPORT(start, OPTIONAL, VOID, "Runs once, before the first frame and before any input."),
    EXPORT(update, OPTIONAL, VOID, "Runs 60 times a second, on a cleared framebuffer."),

    REGISTER(PALETTE, U32, WASM4_COLOUR_COUNT, WASM4_PALETTE, "The four colours, as 0xRRGGBB."),
    REGISTER(DRAW_COLORS, U16, 1, WASM4_DRAW_COLORS,
             "Draw colours 1 to 4, a nibble each from the lowest: 0 is transparent, and 1 to 4 are the palette's."),
    REGISTER(GAMEPAD1, U8, 1, WASM4_GAMEPADS, "The BUTTON bits that player 1 holds."),
    REGISTER(GAMEPAD2, U8, 1, WASM4_GAMEPADS + 1, "The BUTTON bits that player 2 holds."),
    REGISTER(GAMEPAD3, U8, 1, WASM4_GAMEPADS + 2, "The BUTTON bits that player 3 holds."),
    REGISTER(GAMEPAD4, U8, 1, WASM4_GAMEPADS + 3, "The BUTTON bits that player 4 holds."),
    REGISTER(MOUSE_X, I16, 1, WASM4_MOUSE_X, "In pixels, and may be off the screen; 32767 until the mouse moves."),
    REGISTER(MOUSE_Y, I16, 1, WASM4_MOUSE_Y, "In pixels, and may be off the screen; 32767 until the mouse moves."),
    REGISTER(MOUSE_BUTTONS, U8, 1, WASM4_MOUSE_BUTTONS, "The MOUSE bits that are held."),
    REGISTER(SYSTEM_FLAGS, U8, 1, WASM4_SYSTEM_FLAGS, "SYSTEM bits, for the cart to set."),
    REGISTER(NETPLAY, U8, 1, WASM4_NETPLAY, "Always 0, even in RetroArch's netplay."),
    REGISTER(FRAMEBUFFER, U8, WASM4_FRAMEBUFFER_SIZE, WASM4_FRAMEBUFFER,
             "Palette indices, four to a byte with the leftmost in the low bits."),

    CONSTANT(SCREEN_SIZE, WASM4_SCREEN_SIZE, "The width and height of the screen."),
    CONSTANT(FONT_SIZE, FONT_SIZE, "The width and height of a character."),
    CONSTANT_OF(U8, BUTTON_1, WASM4_BUTTON_1, "The first button, X on the keyboard."),
    CONSTANT_OF(U8, BUTTON_2, WASM4_BUTTON_2, "The second button, Z on the keyboard."),
    CONSTANT_OF(U8, BUTTON_LEFT, WASM4_BUTTON_LEFT, "Left on the pad."),
    CONSTANT_OF(U8, BUTTON_RIGHT, WASM4_BUTTON_RIGHT, "Right on the pad."),
    CONSTANT_OF(U8, BUTTON_UP, WASM4_BUTTON_UP, "Up on the pad."),
    CONSTANT_OF(U8, BUTTON_DOWN, WASM4_BUTTON_DOWN, "Down on the pad."),
    CONSTANT_OF(U8, MOUSE_LEFT, MOUSE_LEFT, "The left mouse button."),
    CONSTANT_OF(U8, MOUSE_RIGHT, MOUSE_RIGHT, "The right mouse button."),
    CONSTANT_OF(U8, MOUSE_MIDDLE, MOUSE_MIDDLE, "The middle mouse button."),
    CONSTANT_OF(U8, SYSTEM_PRESERVE_FRAMEBUFFER, WASM4_KEEP_FRAMEBUFFER, "Keeps the picture between frames."),
    CONSTANT_OF(U8, SYSTEM_HIDE_GAMEPAD_OVERLAY, WASM4_HIDE_TOUCH_PAD, "Hides the web runtime's touch pad."),
    CONSTANT_OF(U32, BLIT_1BPP, 0, "The sprite has one bit a pixel, for draw colours 1 and 2."),
    CONSTANT_OF(U32, BLIT_2BPP, WASM4_BLIT_2BPP, "The sprite has two bits a pixel, for draw colours 1 to 4."),
    CONSTANT_OF(U32, BLIT_FLIP_X, WASM4_BLIT_FLIP_X, "Mirrors the sprite left to right."),
    CONSTANT_OF(U32, BLIT_FLIP_Y, WASM4_BLIT_FLIP_Y, "Mirrors the sprite top to bottom."),
    CONSTANT_OF(U32, BLIT_ROTATE, WASM4_BLIT_ROTATE, "Turns the sprite a quarter anticlockwise, after any flip."),
    CONSTANT_OF(U32, TONE_PULSE1, WASM4_PULSE_1, "The first pulse channel."),
    CONSTANT_OF(U32, TONE_PULSE2, WASM4_PULSE_2, "The second pulse channel."),
    CONSTANT_OF(U32, TONE_TRIANGLE, WASM4_TRIANGLE, "The triangle channel."),
    CONSTANT_OF(U32, TONE_NOISE, WASM4_NOISE, "The noise channel."),
    CONSTANT_OF(U32, TONE_MODE1, 0 << WASM4_DUTY_SHIFT, "A pulse that is high for 1/8 of its period."),
    CONSTANT_OF(U32, TONE_MODE2, 1 << WASM4_DUTY_SHIFT, "A pulse that is high for 1/4 of its period."),
    CONSTANT_OF(U32, TONE_MODE3, 2 << WASM4_DUTY_SHIFT, "A pulse that is high for 1/2 of its period."),
    CONSTANT_OF(U32, TONE_MODE4, 3 << WASM4_DUTY_SHIFT, "The same as TONE_MODE2, as in the official runtimes."),
    CONSTANT_OF(U32, TONE_PAN_LEFT, WASM4_PAN_LEFT, "Plays on the left only."),
    CONSTANT_OF(U32, TONE_PAN_RIGHT, WASM4_PAN_RIGHT, "Plays on the right only."),
    CONSTANT_OF(U32, TONE_NOTE_MODE, WASM4_NOTE_MODE,
             "Each frequency is a MIDI note in its low byte, and 256ths of a semitone in its high byte."),

    INLINE(blit, VOID, "Draws a sprite.",
           BODY(draw_part(self, sprite, x, y, width, height, 0, 0, width, flags);),
           ARG(POINTER(const_bytes), sprite, "Pixels from the high bits down, with no padding between rows."),
           ARG(I32, x, "The left edge."), ARG(I32, y, "The top edge."),
           ARG(I32, width, "In pixels."), ARG(I32, height, "In pixels."), ARG(U32, flags, "BLIT bits.")),
    METHOD(blitSub, draw_part, VOID, "Draws part of a sheet of sprites.",
           ARG(POINTER(const_bytes), sheet, "Pixels, as for blit."),
           ARG(I32, x, "The left edge."), ARG(I32, y, "The top edge."),
           ARG(I32, width, "In pixels."), ARG(I32, height, "In pixels."),
           ARG(I32, source_x, "The part's left edge in the sheet."),
           ARG(I32, source_y, "The part's top edge in the sheet."),
           ARG(I32, stride, "The width of the sheet."), ARG(U32, flags, "BLIT bits.")),
    INLINE(line, VOID, "Draws a line in draw colour 1, both ends included.",
           BODY(wasm4_line(self->memory.data, x1, y1, x2, y2);),
           ARG(I32, x1, "One end's column."), ARG(I32, y1, "Its row."),
           ARG(I32, x2, "The other end's column."), ARG(I32, y2, "Its row.")),
    INLINE(hline, VOID, "Draws a horizontal line in draw colour 1.",
           BODY(wasm4_hline(self->memory.data, x, y, length);),
           ARG(I32, x, "The left end."), ARG(I32, y, "The row."), ARG(I32, length, "In pixels.")),
    INLINE(vline, VOID, "Draws a vertical line in draw colour 1.",
           BODY(wasm4_vline(self->memory.data, x, y, length);),
           ARG(I32, x, "The column."), ARG(I32, y, "The top end."), ARG(I32, length, "In pixels.")),
    INLINE(rect, VOID, "Fills a rectangle in draw colour 1 and outlines it in draw colour 2.",
           BODY(wasm4_rect(self->memory.data, x, y, width, height);),
           ARG(I32, x, "The left edge."), ARG(I32, y, "The top edge."),
           ARG(I32, width, "In pixels."), ARG(I32, height, "In pixels.")),
    INLINE(oval, VOID, "Fills an oval in draw colour 1 and outlines it in draw colour 2, where 0 means the last colour.",
           BODY(wasm4_oval(self->memory.data, x, y, width, height);),
           ARG(I32, x, "The left edge."), ARG(I32, y, "The top edge."),
           ARG(I32, width, "In pixels."), ARG(I32, height, "In pixels.")),
    METHOD(text, draw_text, VOID, "Draws text in draw colour 1 on draw colour 2.",
           ARG(POINTER(c_string), characters, "Latin-1, with newlines; 0x80, 0x81 and 0x84 to 0x87 are key caps."),
           ARG(I32, x, "The left edge."), ARG(I32, y, "The top edge.")),
    METHOD(textUtf8, draw_text_8, VOID, "Draws counted text. Despite the name, each byte is a character.",
           ARG(POINTER(c_string), characters, "As for text."), ARG(SIZE, size, "In bytes."),
           ARG(I32, x, "The left edge."), ARG(I32, y, "The top edge.")),
    METHOD(textUtf16, draw_text_16, VOID, "Draws counted text with two bytes a character.",
           ARG(POINTER(utf16), characters, "At an even address."), ARG(SIZE, size, "In bytes."),
           ARG(I32, x, "The left edge."), ARG(I32, y, "The top edge.")),
    METHOD(tone, play_tone, VOID, "Plays a tone in place of what its channel is playing.",
           ARG(U32, frequency, "In Hz in the low 16 bits; the high 16, unless 0, are where it slides to."),
           ARG(U32, duration, "In frames, a byte each from the lowest: sustain, release, decay and attack."),
           ARG(U32, volume, "Up to 100, a byte each: the sustain level, then the peak, where 0 means 100."),
           ARG(U32, flags, "TONE bits.")),
    METHOD(diskr, read_disk, RETURNS(U32, "The bytes read."), "Reads the saved game.",
           ARG(POINTER(mutable_bytes), destination, "Where to put it."), ARG(SIZE, size, "The most to read.")),
    METHOD(diskw, write_disk, RETURNS(U32, "The bytes written."), "Replaces the saved game.",
           ARG(POINTER(const_bytes), source, "What to save."), ARG(SIZE, size, "In bytes; at most 1024 are kept.")),
    METHOD(trace, trace_string, VOID, "Logs a line.", ARG(POINTER(c_string), message, "Latin-1.")),
    METHOD(traceUtf8, trace_8, VOID, "Logs a line of UTF-8.",
           ARG(POINTER(c_string), message, "The text."), ARG(SIZE, size, "In bytes.")),
    METHOD(traceUtf16, trace_16, VOID, "Logs a line of UTF-16.",
           ARG(POINTER(utf16), message, "The text."), ARG(SIZE, size, "In bytes.")),
    METHOD(tracef, trace_format, VOID, "Logs a formatted line.",
           ARG(POINTER(c_string), format, "With %c, %d, %x, %s, %f and %%, and no widths."),
           ARG(POINTER(const_bytes), arguments, "Unpadded: 8 bytes for %f, and 4 for the others.")))
/* clang-format on */

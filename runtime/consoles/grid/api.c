/* What a grid game imports and exports. */
#include "api/declare.h"
#include "consoles/controls.h"
#include "consoles/grid/grid.h"
#include "consoles/keys.h"

static int32_t roll(grid_t *self, int32_t min, int32_t max)
{
    uint64_t count = (uint64_t)((int64_t)max - min + 1);
    return (int32_t)((uint32_t)min + pcg32_below(&self->generator, count));
}

static void save_slot(grid_t *self, bytes_t data)
{
    if (data.size > GRID_SLOT_LIMIT) {
        guest_trap_because(TRAP_BAD_ARGUMENT, "save was given %zu bytes; the slot holds %d MiB",
                           data.size, GRID_SLOT_LIMIT >> 20);
    }
    buffer_set(&self->slot, data);
    self->has_saved = true;
}

/* clang-format off */
CARTC_CLASS(grid, "host", grid_t,
    "A grid of coloured code page 437 characters, with keys, a mouse and a save slot.",

    METHOD(rng, roll, RETURNS(I32, "From min to max, both included."),
           "A random integer, from the game's seed.",
           ARG(I32, min, "The least."), ARG(I32, max, "The greatest.")),
    INLINE(refresh, VOID,
           "Says that the picture is finished. Optional: the console reads the display at the end "
           "of every frame in which it called the game.", BODY()),
    METHOD(save, save_slot, VOID, "Replaces the save slot, which outlasts the run.",
           ARG(BYTES, data, "At most 4 MiB; nothing empties the slot.")),
    INLINE(load, VOID,
           "Asks for the save slot. At the end of the frame the console copies it into memory and "
           "calls loadSucceeded, or else calls loadFailed.", BODY(self->wants_load = true;)),
    INLINE(debug, VOID, "Writes a line to the log, shown with --log-level debug.",
           BODY(api_log(LOG_DEBUG, bytes_of_text(text));), ARG(C_STRING, text, "The line.")),

    EXPORT(initialise, REQUIRED, VOID, "Called once, before frame 0.",
           ARG(I32, columns, "The suggested width, 80."), ARG(I32, rows, "The suggested height, 40."),
           ARG(I32, statusRows, "The suggested height of a status area, 5.")),
    EXPORT(input, REQUIRED, VOID,
           "Called for a key press, at most once a frame. Any result is ignored.",
           ARG(I32, key, "A KEY_ constant, or the ASCII code of a digit or capital letter."),
           ARG(I32, modifiers, "MODIFIER_ bits.")),
    EXPORT(hover, OPTIONAL, VOID, "Called when the mouse is over another cell.",
           ARG(I32, x, "The column, from 0."), ARG(I32, y, "The row, from 0.")),
    EXPORT(loadAddress, OPTIONAL, RETURNS(U32, "The address, or 0 to refuse the slot."),
           "Says where a load should go. Without this export it goes to address 0.",
           ARG(U32, size, "The bytes in the slot.")),
    EXPORT(loadSucceeded, OPTIONAL, VOID, "Called once the slot is in memory."),
    EXPORT(loadFailed, OPTIONAL, VOID, "Called if the slot is empty, refused or too large."),

    EXPORT_GLOBAL(width, REQUIRED,
                  "The number of columns, at most 512; or, in C, Rust and Zig, a 32-bit variable "
                  "that holds it."),
    EXPORT_GLOBAL(height, REQUIRED, "The number of rows, likewise."),
    EXPORT_GLOBAL(chars, REQUIRED,
                  "The address of a byte for each cell, row by row; in C, Rust and Zig, the array."),
    EXPORT_GLOBAL(fg, REQUIRED, "Likewise, a 32-bit 0xRRGGBB00 for the ink of each cell."),
    EXPORT_GLOBAL(bg, REQUIRED, "Likewise, for the background of each cell."),
    EXPORT_MEMORY(memory, REQUIRED, "The display is in the memory of the module that exports chars."),

    CONSTANT(COLUMNS, GRID_COLUMNS, "The width that initialise is given."),
    CONSTANT(ROWS, GRID_ROWS, "The height that initialise is given."),
    CONSTANT(MODIFIER_SHIFT, MODIFIER_SHIFT, "Shift is held."),
    CONSTANT(MODIFIER_CTRL, MODIFIER_CTRL, "Ctrl is held."),
    CONSTANT(MODIFIER_ALT, MODIFIER_ALT, "Alt is held."),
    CONSTANT(KEY_BACKSPACE, KEY_BACKSPACE, "Backspace."),
    CONSTANT(KEY_TAB, KEY_TAB, "Tab."),
    CONSTANT(KEY_CLEAR, KEY_CLEAR, "The keypad's 5 without Num Lock."),
    CONSTANT(KEY_ENTER, KEY_ENTER, "Enter, or the left mouse button."),
    CONSTANT(KEY_ESCAPE, KEY_ESCAPE, "Escape, or the right mouse button."),
    CONSTANT(KEY_SPACE, KEY_SPACE, "The space bar."),
    CONSTANT(KEY_PAGE_UP, KEY_PAGE_UP, "Page Up."),
    CONSTANT(KEY_PAGE_DOWN, KEY_PAGE_DOWN, "Page Down."),
    CONSTANT(KEY_END, KEY_END, "End."),
    CONSTANT(KEY_HOME, KEY_HOME, "Home."),
    CONSTANT(KEY_LEFT, KEY_LEFT, "The left arrow."),
    CONSTANT(KEY_UP, KEY_UP, "The up arrow."),
    CONSTANT(KEY_RIGHT, KEY_RIGHT, "The right arrow."),
    CONSTANT(KEY_DOWN, KEY_DOWN, "The down arrow."),
    CONSTANT(KEY_NUMPAD_0, KEY_NUMPAD_0, "The keypad's 0; 1 to 9 follow."),
    CONSTANT(KEY_ADD, KEY_ADD, "The keypad's plus."),
    CONSTANT(KEY_F1, KEY_F0 + 1, "F1; F2 to F12 follow."),
    CONSTANT(KEY_COMMA, KEY_COMMA, "The comma, or < with Shift."),
    CONSTANT(KEY_PERIOD, KEY_PERIOD, "The full stop, or > with Shift."),
    CONSTANT(KEY_SLASH, KEY_SLASH, "The slash, or ? with Shift."))
/* clang-format on */

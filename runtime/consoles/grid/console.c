/* The grid: a console of coloured characters, for roguelikes. */
#include "consoles/console.h"

#include "base/alloc.h"
#include "consoles/grid/font.h"
#include "consoles/grid/grid.h"
#include "consoles/grid/look.h"
#include "consoles/keys.h"

/* A frame's input. The position is left out until the mouse has moved. */
enum { AT_KEY, AT_MODIFIERS, AT_BUTTONS, AT_MOUSE_X, AT_MOUSE_Y = 5, INPUT_SIZE = 7 };

static void pack_input(const controls_t *controls, buffer_t *input)
{
    uint8_t packed[INPUT_SIZE] = {controls->key, controls->modifiers, controls->mouse_buttons};
    store_u16(packed + AT_MOUSE_X, (uint16_t)controls->mouse_x);
    store_u16(packed + AT_MOUSE_Y, (uint16_t)controls->mouse_y);
    buffer_add(input, packed, controls->has_mouse ? INPUT_SIZE : AT_MOUSE_X);
}

static void unpack_input(bytes_t input, controls_t *controls)
{
    uint8_t packed[INPUT_SIZE] = {0};
    for (size_t i = 0; i < input.size && i < INPUT_SIZE; i++) {
        packed[i] = input.data[i];
    }
    *controls = (controls_t){
        .key = packed[AT_KEY],
        .modifiers = packed[AT_MODIFIERS],
        .mouse_buttons = packed[AT_BUTTONS],
        .has_mouse = input.size >= INPUT_SIZE,
        .mouse_x = (int16_t)load_u16(packed + AT_MOUSE_X),
        .mouse_y = (int16_t)load_u16(packed + AT_MOUSE_Y),
    };
}

static const guest_export_t *find_function(const grid_t *self, const char *name)
{
    return guest_find(self->guest, name, GUEST_FUNCTION);
}

static void *create(const console_setup_t *setup, problem_t *problem)
{
    (void)problem;
    grid_t *self = alloc_zeroed(1, sizeof *self);
    self->guest = console_add_guest(setup, 0, self, (log_sink_t){0});
    self->input = find_function(self, "input");
    self->hover = find_function(self, "hover");
    self->display = grid_display_find(self->guest);
    self->generator = pcg32_seeded(setup->seed, 0);
    buffer_add_bytes(&self->slot, setup->saved_game);
    grid_screen_clear(&self->screen);
    return self;
}

static void destroy(void *game)
{
    grid_t *self = game;
    grid_screen_free(&self->screen);
    canvas_free(&self->canvas);
    buffer_free(&self->slot);
    free(self);
}

static bool call(grid_t *self, const guest_export_t *function, uint64_t *values)
{
    self->has_run = true;
    return guest_call(self->guest, function, values);
}

/* `*place` is NULL if the slot cannot be loaded. False after a trap. */
static bool find_load_place(grid_t *self, uint8_t **place)
{
    const guest_export_t *chooser = find_function(self, "loadAddress");
    *place = NULL;
    if (!self->slot.size) {
        return true;
    }
    if (!chooser) {
        uint32_t module = find_function(self, "initialise")->module;
        *place = guest_range(guest_module_memory(self->guest, module), 0, self->slot.size);
        return true;
    }
    uint64_t value = self->slot.size;
    if (!call(self, chooser, &value)) {
        return false;
    }
    uint32_t address = (uint32_t)value;
    if (address && self->slot.size) { /* the call may have saved again */
        *place = guest_range(guest_module_memory(self->guest, chooser->module), address,
                             self->slot.size);
    }
    return true;
}

/* A load that the game asks for in its answer waits for the next frame. */
static bool complete_load(grid_t *self)
{
    self->wants_load = false;
    uint8_t *place;
    if (!find_load_place(self, &place)) {
        return false;
    }
    if (place) {
        memcpy(place, self->slot.data, self->slot.size);
    }
    return call(self, find_function(self, place ? "loadSucceeded" : "loadFailed"), NULL);
}

static bool finish_frame(grid_t *self)
{
    return (!self->wants_load || complete_load(self)) &&
           (!self->has_run || grid_screen_read(&self->screen, self->guest, &self->display));
}

static void boot(void *game, outcome_t *outcome)
{
    grid_t *self = game;
    uint64_t values[] = {GRID_COLUMNS, GRID_ROWS, GRID_STATUS_ROWS};
    if (console_start_guest(self->guest, outcome)) {
        bool completed =
            call(self, find_function(self, "initialise"), values) && finish_frame(self);
        console_survived(completed, self->guest, outcome);
    }
}

static bool deliver_key(grid_t *self, const controls_t *controls)
{
    uint8_t key = controls->key;
    if (!key && controls->mouse_buttons & MOUSE_LEFT) {
        key = KEY_ENTER;
    } else if (!key && controls->mouse_buttons & MOUSE_RIGHT) {
        key = KEY_ESCAPE;
    }
    return !key || call(self, self->input, (uint64_t[]){key, controls->modifiers});
}

static uint32_t nearest_cell(int16_t position, uint32_t side)
{
    return position < 0 ? 0 : (uint32_t)position < side ? (uint32_t)position : side - 1;
}

static bool deliver_mouse(grid_t *self, const controls_t *controls)
{
    uint32_t x = nearest_cell(controls->mouse_x, self->screen.width);
    uint32_t y = nearest_cell(controls->mouse_y, self->screen.height);
    if (!controls->has_mouse || (x == self->mouse_x && y == self->mouse_y)) {
        return true;
    }
    self->mouse_x = x;
    self->mouse_y = y;
    return call(self, self->hover, (uint64_t[]){x, y});
}

static void step(void *game, bytes_t input, outcome_t *outcome)
{
    grid_t *self = game;
    controls_t controls;
    unpack_input(input, &controls);
    self->has_run = false;
    bool completed =
        deliver_key(self, &controls) && deliver_mouse(self, &controls) && finish_frame(self);
    console_survived(completed, self->guest, outcome);
}

static uint64_t output_hash(void *game)
{
    return ((grid_t *)game)->screen.hash;
}

static void sync_state(void *game, archive_t *archive)
{
    static const char off_screen[] = "the mouse is off the screen";
    grid_t *self = game;
    grid_screen_sync(&self->screen, archive);
    ARCHIVE_NUMBER(archive, &self->generator.state);
    archive_buffer(archive, &self->slot, GRID_SLOT_LIMIT);
    archive_bool(archive, &self->wants_load);
    archive_at_most(archive, &self->mouse_x, GRID_SIDE_LIMIT - 1, off_screen);
    archive_at_most(archive, &self->mouse_y, GRID_SIDE_LIMIT - 1, off_screen);
    if (archive_is_loading(archive)) {
        self->has_saved = false;
    }
}

static bool take_save(void *game, bytes_t *saved_game)
{
    grid_t *self = game;
    bool has_saved = self->has_saved;
    self->has_saved = false;
    *saved_game = buffer_bytes(&self->slot);
    return has_saved;
}

static cell_screen_t cells_of(void *game)
{
    return grid_screen_cells(&((grid_t *)game)->screen);
}

static const canvas_t *draw(void *game, uint32_t size)
{
    (void)size;
    grid_t *self = game;
    grid_draw(cells_of(self), &self->canvas);
    return &self->canvas;
}

static void draw_as_text(void *game, uint32_t size, buffer_t *text)
{
    (void)size;
    grid_draw_as_text(cells_of(game), text);
}

static void describe(void *game, struct json_t *data)
{
    grid_describe(cells_of(game), data);
}

static const console_cells_t cells = {cells_of, grid_code_points};

const console_t console_grid = {
    .name = "grid",
    .summary = "coloured characters, keys and a mouse, for roguelikes",
    .api = &cartc_class_grid,
    .frame_export = "input",
    .reads_mouse = true,
    .reads_keys = true,
    .restart_key = "ScrollLock", /* since it is never typed into a game */
    .pack_input = pack_input,
    .unpack_input = unpack_input,
    .create = create,
    .destroy = destroy,
    .boot = boot,
    .step = step,
    .output_hash = output_hash,
    .sync = sync_state,
    .save_limit = GRID_SLOT_LIMIT,
    .take_save = take_save,
    .screen = SCREEN_PIXELS,
    .draw = draw,
    .text_extension = "txt",
    .draw_as_text = draw_as_text,
    .describe = describe,
    .cells = &cells,
};

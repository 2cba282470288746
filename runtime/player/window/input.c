#include "player/window/input.h"

/* An axis presses at half of its travel, and lets go a little sooner so that it cannot chatter. */
enum { AXIS_PRESS = 16384, AXIS_RELEASE = 13000 };

static const struct {
    SDL_GameControllerAxis axis;
    int sign;
    int source;
} axis_buttons[] = {
    {SDL_CONTROLLER_AXIS_LEFTX, -1, SOURCE_FIRST_BUTTON + SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {SDL_CONTROLLER_AXIS_LEFTX, 1, SOURCE_FIRST_BUTTON + SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {SDL_CONTROLLER_AXIS_LEFTY, -1, SOURCE_FIRST_BUTTON + SDL_CONTROLLER_BUTTON_DPAD_UP},
    {SDL_CONTROLLER_AXIS_LEFTY, 1, SOURCE_FIRST_BUTTON + SDL_CONTROLLER_BUTTON_DPAD_DOWN},
    {SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1, SOURCE_LEFT_TRIGGER},
    {SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1, SOURCE_RIGHT_TRIGGER},
};

/* With more controllers than pads, they share. */
static unsigned pad_of(const input_t *input, const controller_t *controller)
{
    unsigned pad_count = input->bindings->mode.console->pad_count;
    return pad_count ? (unsigned)(controller - input->controllers) % pad_count : 0;
}

static uint8_t pad_button_of(target_t meaning)
{
    return meaning.kind == TARGET_PAD_BUTTON ? meaning.value : 0;
}

static void update_pads(input_t *input)
{
    uint8_t *pads = memset(input->held.pads, 0, sizeof input->held.pads);
    for (size_t key = 0; key < COUNT_OF(input->keys); key++) {
        target_t meaning = input->keys[key].meaning;
        pads[meaning.pad] |= input->keys[key].is_down ? pad_button_of(meaning) : 0;
    }
    for (size_t i = 0; i < MOST_CONTROLLERS; i++) {
        const controller_t *controller = &input->controllers[i];
        for (size_t button = 0; button < SOURCE_BUTTON_COUNT; button++) {
            if ((controller->buttons | controller->axes) >> button & 1) {
                pads[pad_of(input, controller)] |= pad_button_of(controller->meanings[button]);
            }
        }
    }
    latch_hold(input->latch, &input->held);
}

static void trigger(input_t *input, target_t target, bool is_down, bool is_repeat)
{
    if (target.kind == TARGET_TYPED_KEY && is_down && target.value) {
        latch_type(input->latch, target.value, input->held.modifiers, is_repeat);
    } else if (target.kind == TARGET_ACTION && (!is_repeat || action_infos[target.value].repeats)) {
        input->on_action(input->context, (action_t)target.value, is_down);
    } else if (target.kind == TARGET_MENU_BUTTON && is_down &&
               (!is_repeat || target.value < MENU_CHOOSE)) {
        input->on_menu_button(input->context, (menu_button_t)target.value);
    }
}

static uint8_t modifiers_of(SDL_Keysym key)
{
    return (key.mod & KMOD_SHIFT ? MODIFIER_SHIFT : 0) | (key.mod & KMOD_CTRL ? MODIFIER_CTRL : 0) |
           (key.mod & KMOD_ALT ? MODIFIER_ALT : 0);
}

static void handle_key(input_t *input, const SDL_KeyboardEvent *event)
{
    bool is_down = event->type == SDL_KEYDOWN;
    SDL_Scancode key = event->keysym.scancode;
    if (is_down && !input->keys[key].is_down) {
        input->keys[key].meaning =
            meaning_of_key(input->bindings, event->keysym, input->is_in_menu);
    }
    input->keys[key].is_down = is_down;
    input->held.modifiers = modifiers_of(event->keysym);
    update_pads(input);
    trigger(input, input->keys[key].meaning, is_down, event->repeat);
}

static void handle_mouse_button(input_t *input, const SDL_MouseButtonEvent *event)
{
    uint8_t button = event->button == SDL_BUTTON_LEFT     ? MOUSE_LEFT
                     : event->button == SDL_BUTTON_RIGHT  ? MOUSE_RIGHT
                     : event->button == SDL_BUTTON_MIDDLE ? MOUSE_MIDDLE
                                                          : 0;
    input->held.mouse_buttons &= (uint8_t)~button;
    input->held.mouse_buttons |= event->state == SDL_PRESSED ? button : 0;
    latch_hold(input->latch, &input->held);
}

void input_move_mouse(input_t *input, SDL_Point position)
{
    input->held.has_mouse = true;
    input->held.mouse_x = (int16_t)SDL_clamp(position.x, INT16_MIN, INT16_MAX);
    input->held.mouse_y = (int16_t)SDL_clamp(position.y, INT16_MIN, INT16_MAX);
    latch_hold(input->latch, &input->held);
}

static controller_t *place_of(input_t *input, const SDL_GameController *device)
{
    for (size_t i = 0; i < MOST_CONTROLLERS; i++) {
        if (input->controllers[i].device == device) {
            return &input->controllers[i];
        }
    }
    return NULL;
}

static controller_t *controller_with_id(input_t *input, SDL_JoystickID id)
{
    const SDL_GameController *device = SDL_GameControllerFromInstanceID(id);
    return device ? place_of(input, device) : NULL;
}

static void update_controller(input_t *input, controller_t *controller, uint32_t buttons,
                              uint32_t axes)
{
    uint32_t held = buttons | axes;
    uint32_t changed = (controller->buttons | controller->axes) ^ held;
    controller->buttons = buttons;
    controller->axes = axes;
    for (int source = SOURCE_FIRST_BUTTON; source < SOURCE_COUNT; source++) {
        target_t *meaning = &controller->meanings[source - SOURCE_FIRST_BUTTON];
        uint32_t bit = source_button_bit(source);
        if (changed & held & bit) {
            *meaning = meaning_of_button(input->bindings, source, held, input->is_in_menu);
        }
        if (changed & bit) {
            trigger(input, *meaning, held & bit, false);
        }
    }
    update_pads(input);
}

static void handle_controller_button(input_t *input, const SDL_ControllerButtonEvent *event)
{
    controller_t *controller = controller_with_id(input, event->which);
    if (controller && event->button <= SDL_CONTROLLER_BUTTON_DPAD_RIGHT) {
        uint32_t bit = source_button_bit(SOURCE_FIRST_BUTTON + event->button);
        uint32_t buttons = (controller->buttons & ~bit) | (event->state == SDL_PRESSED ? bit : 0);
        update_controller(input, controller, buttons, controller->axes);
    }
}

static void handle_controller_axis(input_t *input, const SDL_ControllerAxisEvent *event)
{
    controller_t *controller = controller_with_id(input, event->which);
    if (!controller) {
        return;
    }
    uint32_t axes = controller->axes;
    for (size_t i = 0; i < COUNT_OF(axis_buttons); i++) {
        if (axis_buttons[i].axis == event->axis) {
            uint32_t bit = source_button_bit(axis_buttons[i].source);
            int threshold = axes & bit ? AXIS_RELEASE : AXIS_PRESS;
            axes = (axes & ~bit) | (event->value * axis_buttons[i].sign > threshold ? bit : 0);
        }
    }
    update_controller(input, controller, controller->buttons, axes);
}

static void plug_in(input_t *input, int device_index)
{
    controller_t *controller = place_of(input, NULL);
    if (!controller || controller_with_id(input, SDL_JoystickGetDeviceInstanceID(device_index))) {
        return;
    }
    controller->device = SDL_GameControllerOpen(device_index);
    if (controller->device) {
        SDL_GameControllerSetPlayerIndex(controller->device,
                                         (int)(controller - input->controllers));
        input->on_controller(input->context, pad_of(input, controller), true);
    }
}

static void unplug(input_t *input, SDL_JoystickID id)
{
    controller_t *controller = controller_with_id(input, id);
    if (controller) {
        update_controller(input, controller, 0, 0);
        SDL_GameControllerClose(controller->device);
        controller->device = NULL;
        input->on_controller(input->context, pad_of(input, controller), false);
    }
}

void input_handle(input_t *input, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        handle_key(input, &event->key);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_mouse_button(input, &event->button);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        handle_controller_button(input, &event->cbutton);
        break;
    case SDL_CONTROLLERAXISMOTION:
        handle_controller_axis(input, &event->caxis);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        plug_in(input, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(input, event->cdevice.which);
        break;
    default:
        break;
    }
}

void input_close(input_t *input)
{
    for (size_t i = 0; i < MOST_CONTROLLERS; i++) {
        if (input->controllers[i].device) {
            SDL_GameControllerClose(input->controllers[i].device);
        }
    }
}

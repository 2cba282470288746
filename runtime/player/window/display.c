#include "player/window/display.h"

#include <math.h>

#include "base/alloc.h"
#include "media/png_file.h"
#include "player/window/glow.h"
#include "player/window/panel.h"

enum {
    USUAL_SIDE = 960,
    SMALLEST_SIDE = 160,
    LARGEST_VECTOR_SIZE = 2160, /* beyond this, the picture is stretched */
    LARGEST_ICON = 4096,
    PIXELS_PER_TEXT_SCALE = 360,
};

typedef struct {
    SDL_Texture *texture;
    SDL_Point size;
} layer_t;

typedef struct {
    buffer_t text;
    layer_t layer;
    int scale; /* 0 until it has been drawn */
} panel_t;

struct display {
    const console_t *console;
    SDL_Window *window;
    SDL_Renderer *renderer;
    bool is_revealed;
    bool is_stale;
    SDL_Rect box_before_full_screen;

    const canvas_t *picture;
    bool is_picture_new;
    bool glows;
    glow_t glow;
    layer_t picture_layer;
    layer_t glow_layer;
    panel_t panels[PANEL_COUNT];
};

/* SDL falls back on a driver that shows nothing, which would look like a hang. */
static bool start_video(problem_t *problem)
{
    const char *driver = SDL_InitSubSystem(SDL_INIT_VIDEO) ? NULL : SDL_GetCurrentVideoDriver();
    bool is_unseen = driver && (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy"));
    const char *choice = SDL_getenv("SDL_VIDEODRIVER");
    return (driver && (!is_unseen || (choice && *choice))) ||
           FAIL(problem, STATUS_SYSTEM,
                "there is no display to open a window on%s%s; --headless runs without one",
                driver ? "" : ": ", driver ? "" : SDL_GetError());
}

static void set_icon(SDL_Window *window, bytes_t png)
{
    canvas_t icon = {0};
    problem_t problem;
    if (png.size && png_file_decode(png, LARGEST_ICON, &icon, &problem)) {
        SDL_Surface *surface =
            SDL_CreateRGBSurfaceWithFormatFrom(icon.pixels, (int)icon.width, (int)icon.height, 32,
                                               (int)icon.width * 4, SDL_PIXELFORMAT_ARGB8888);
        SDL_SetWindowIcon(window, surface);
        SDL_FreeSurface(surface);
    }
    canvas_free(&icon);
}

/* Most of the desktop. */
static SDL_Point room_for_window(void)
{
    SDL_Rect desktop = {.w = USUAL_SIDE, .h = USUAL_SIDE};
    SDL_GetDisplayUsableBounds(0, &desktop);
    return (SDL_Point){desktop.w * 15 / 16, desktop.h * 15 / 16};
}

/* The largest size of that shape in that room. */
static double scale_to_fit(SDL_Point shape, SDL_Point room)
{
    return fmin((double)room.x / shape.x, (double)room.y / shape.y);
}

display_t *display_open(const cart_t *cart, problem_t *problem)
{
    if (!start_video(problem)) {
        return NULL;
    }
    SDL_Point room = room_for_window();
    int side = SDL_min(USUAL_SIDE, SDL_min(room.x, room.y));
    display_t *display = alloc_zeroed(1, sizeof *display);
    display->console = cart->console;
    display->window =
        SDL_CreateWindow(cart->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, side, side,
                         SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (display->window) {
        display->renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!display->renderer) {
        problem_set(problem, STATUS_SYSTEM, "cannot open a window: %s", SDL_GetError());
        display_close(display);
        return NULL;
    }
    SDL_SetWindowMinimumSize(display->window, SMALLEST_SIDE, SMALLEST_SIDE);
    set_icon(display->window, cart->icon);
    SDL_StopTextInput(); /* or an input method would take the keys */
    return display;
}

void display_close(display_t *display)
{
    if (display->renderer) {
        SDL_DestroyRenderer(display->renderer); /* and its textures */
    }
    if (display->window) {
        SDL_DestroyWindow(display->window);
    }
    for (size_t i = 0; i < PANEL_COUNT; i++) {
        buffer_free(&display->panels[i].text);
    }
    glow_free(&display->glow);
    free(display);
}

static SDL_Point size_of(const canvas_t *canvas)
{
    return (SDL_Point){(int)canvas->width, (int)canvas->height};
}

void display_reveal(display_t *display, window_place_t place)
{
    bool is_placed = !SDL_RectEmpty(&place.box);
    if (is_placed) {
        SDL_SetWindowSize(display->window, place.box.w, place.box.h);
        SDL_SetWindowPosition(display->window, place.box.x, place.box.y);
    } else if (display->picture && display->console->screen == SCREEN_PIXELS) {
        SDL_Point shape = size_of(display->picture);
        SDL_Point room = room_for_window();
        room.y = SDL_min(room.y, SDL_max(USUAL_SIDE, shape.y));
        double scale = scale_to_fit(shape, room);
        scale = scale < 1 ? scale : floor(scale);
        SDL_SetWindowSize(display->window, (int)(shape.x * scale), (int)(shape.y * scale));
        SDL_SetWindowPosition(display->window, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    }
    SDL_ShowWindow(display->window);
    if (is_placed) { /* again, now that SDL knows the size of the window's frame */
        SDL_SetWindowPosition(display->window, place.box.x, place.box.y);
    }
    if (place.is_full_screen) {
        display_toggle_full_screen(display);
    }
    display->is_revealed = true;
    display_invalidate(display);
}

window_place_t display_place(const display_t *display)
{
    window_place_t place = {display->box_before_full_screen, display_is_full_screen(display)};
    if (!place.is_full_screen) {
        SDL_GetWindowPosition(display->window, &place.box.x, &place.box.y);
        SDL_GetWindowSize(display->window, &place.box.w, &place.box.h);
    }
    return place;
}

bool display_is_revealed(const display_t *display)
{
    return display->is_revealed;
}

bool display_is_full_screen(const display_t *display)
{
    return SDL_GetWindowFlags(display->window) & SDL_WINDOW_FULLSCREEN;
}

void display_toggle_full_screen(display_t *display)
{
    bool was_full = display_is_full_screen(display);
    display->box_before_full_screen = display_place(display).box;
    SDL_SetWindowFullscreen(display->window, was_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    SDL_ShowCursor(was_full || display->console->reads_mouse);
}

/* In the screen's own pixels, of which a dense one has several to each of the window's points. */
static SDL_Point output_size(const display_t *display)
{
    SDL_Point size = {1, 1};
    SDL_GetRendererOutputSize(display->renderer, &size.x, &size.y);
    return (SDL_Point){SDL_max(size.x, 1), SDL_max(size.y, 1)};
}

uint32_t display_vector_size(const display_t *display)
{
    SDL_Point output = output_size(display);
    return (uint32_t)SDL_clamp(SDL_min(output.x, output.y), SMALLEST_SIDE, LARGEST_VECTOR_SIZE);
}

static SDL_Rect centred(SDL_Point shape, double scale, SDL_Point room)
{
    int width = (int)SDL_max(lround(shape.x * scale), 1);
    int height = (int)SDL_max(lround(shape.y * scale), 1);
    return (SDL_Rect){(room.x - width) / 2, (room.y - height) / 2, width, height};
}

/* Pixels are scaled by a whole number, so that all are the same size, unless that would waste much
 * of the window. */
static SDL_Rect place_of_picture(const display_t *display)
{
    SDL_Point output = output_size(display);
    SDL_Point shape = display->picture ? size_of(display->picture) : output;
    double scale = scale_to_fit(shape, output);
    bool is_whole = display->console->screen == SCREEN_PIXELS && floor(scale) >= 0.8 * scale;
    return centred(shape, is_whole ? floor(scale) : scale, output);
}

SDL_Point display_locate(const display_t *display, SDL_Point point, SDL_Point units)
{
    SDL_Point window;
    SDL_GetWindowSize(display->window, &window.x, &window.y);
    SDL_Point output = output_size(display);
    SDL_Rect place = place_of_picture(display);
    double x = (point.x + 0.5) * output.x / window.x - place.x;
    double y = (point.y + 0.5) * output.y / window.y - place.y;
    return (SDL_Point){(int)floor(x * units.x / place.w), (int)floor(y * units.y / place.h)};
}

void display_set_picture(display_t *display, const canvas_t *picture, bool glows)
{
    display->picture = picture->pixels ? picture : NULL;
    display->glows = glows;
    display->is_picture_new = display->is_stale = true;
}

void display_set_panel(display_t *display, panel_place_t place, bytes_t text)
{
    panel_t *panel = &display->panels[place];
    if (!bytes_equal(text, buffer_bytes(&panel->text))) {
        buffer_set(&panel->text, text);
        panel->scale = 0;
        display->is_stale = true;
    }
}

static void drop_texture(layer_t *layer)
{
    if (layer->texture) {
        SDL_DestroyTexture(layer->texture);
    }
    *layer = (layer_t){0};
}

void display_invalidate(display_t *display)
{
    drop_texture(&display->picture_layer);
    drop_texture(&display->glow_layer);
    for (size_t i = 0; i < PANEL_COUNT; i++) {
        drop_texture(&display->panels[i].layer);
        display->panels[i].scale = 0;
    }
    display->is_picture_new = display->is_stale = true;
}

static void upload(display_t *display, layer_t *layer, const canvas_t *canvas, SDL_BlendMode blend)
{
    SDL_Point size = size_of(canvas);
    if (layer->size.x != size.x || layer->size.y != size.y) {
        drop_texture(layer);
        uint32_t format =
            blend == SDL_BLENDMODE_BLEND ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_RGB888;
        layer->texture = SDL_CreateTexture(display->renderer, format, SDL_TEXTUREACCESS_STREAMING,
                                           size.x, size.y);
        layer->size = size;
        SDL_SetTextureBlendMode(layer->texture, blend);
    }
    SDL_UpdateTexture(layer->texture, NULL, canvas->pixels, size.x * 4);
}

static void draw_layer(display_t *display, const layer_t *layer, SDL_Rect place, bool is_sharp)
{
    bool is_enlarged = place.w >= layer->size.x;
    SDL_SetTextureScaleMode(layer->texture, (is_sharp && is_enlarged) || place.w == layer->size.x
                                                ? SDL_ScaleModeNearest
                                                : SDL_ScaleModeLinear);
    SDL_RenderCopy(display->renderer, layer->texture, NULL, &place);
}

static void draw_picture(display_t *display)
{
    if (display->is_picture_new) {
        upload(display, &display->picture_layer, display->picture, SDL_BLENDMODE_NONE);
        if (display->glows) {
            upload(display, &display->glow_layer, glow_render(&display->glow, display->picture),
                   SDL_BLENDMODE_ADD);
        }
        display->is_picture_new = false;
    }
    SDL_Rect place = place_of_picture(display);
    draw_layer(display, &display->picture_layer, place, display->console->screen == SCREEN_PIXELS);
    if (display->glows) {
        draw_layer(display, &display->glow_layer, place, false);
    }
}

/* Takes the largest lettering with which all of the text fits. */
static void prepare_panel(display_t *display, panel_place_t where, SDL_Point output)
{
    panel_t *panel = &display->panels[where];
    canvas_t canvas = {0};
    int pixels_per_scale = PIXELS_PER_TEXT_SCALE / (where == PANEL_MENU ? 2 : 1);
    panel->scale = SDL_max(SDL_min(output.x, output.y) / pixels_per_scale, 1) + 1;
    do {
        panel_draw(&canvas, buffer_bytes(&panel->text), output.x / --panel->scale);
    } while (panel->scale > 1 && scale_to_fit(size_of(&canvas), output) < panel->scale);
    upload(display, &panel->layer, &canvas, SDL_BLENDMODE_BLEND);
    canvas_free(&canvas);
}

static void draw_panel(display_t *display, panel_place_t where)
{
    panel_t *panel = &display->panels[where];
    SDL_Point output = output_size(display);
    if (!panel->scale) {
        prepare_panel(display, where, output);
    }
    SDL_Point shape = panel->layer.size;
    SDL_Rect place = centred(shape, fmin(panel->scale, scale_to_fit(shape, output)), output);
    if (where == PANEL_TOP || where == PANEL_BOTTOM) {
        place.y = where == PANEL_TOP ? 0 : output.y - place.h;
    }
    draw_layer(display, &panel->layer, place, true);
}

void display_present(display_t *display)
{
    if (!display->is_stale || !display->is_revealed ||
        SDL_GetWindowFlags(display->window) & SDL_WINDOW_MINIMIZED) {
        return;
    }
    display->is_stale = false;
    SDL_SetRenderDrawColor(display->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(display->renderer);
    if (display->picture) {
        draw_picture(display);
    }
    for (int place = 0; place < PANEL_COUNT; place++) {
        if (display->panels[place].text.size) {
            draw_panel(display, (panel_place_t)place);
        }
    }
    SDL_RenderPresent(display->renderer);
}

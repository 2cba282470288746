/* The screen as a picture, as text and as JSON. */
#pragma once

#include "base/bytes.h"
#include "consoles/cells.h"
#include "media/canvas.h"

struct json_t;

void grid_draw(cell_screen_t screen, canvas_t *canvas);
/* UTF-8, a line for each row. */
void grid_draw_as_text(cell_screen_t screen, buffer_t *text);
void grid_describe(cell_screen_t screen, struct json_t *data);

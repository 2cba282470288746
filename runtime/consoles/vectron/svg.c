#include "consoles/vectron/svg.h"

static void end_with_paint(const char *attribute, uint32_t colour, buffer_t *svg)
{
    buffer_format(svg, " %s=\"#%06x\"", attribute, colour_pixel(colour));
    if (colour_alpha(colour) != OPAQUE) {
        buffer_format(svg, " %s-opacity=\"%.4g\"", attribute,
                      (double)colour_alpha(colour) / OPAQUE);
    }
    buffer_add_text(svg, "/>\n");
}

static void write_clear(uint32_t colour, buffer_t *svg)
{
    buffer_add_text(svg, "<rect width=\"1\" height=\"1\"");
    end_with_paint("fill", colour, svg);
}

static void write_line(const operation_t *operation, buffer_t *svg)
{
    line_t copies[VECTRON_MOST_COPIES];
    size_t count = vectron_line_wrap(&operation->line, operation->kind, copies);
    for (const line_t *line = copies; line < copies + count; line++) {
        buffer_format(svg, "<line x1=\"%.7g\" y1=\"%.7g\" x2=\"%.7g\" y2=\"%.7g\"",
                      line->from[AXIS_X], line->from[AXIS_Y], line->to[AXIS_X], line->to[AXIS_Y]);
        end_with_paint("stroke", operation->colour, svg);
    }
}

/* How many of the oldest operations must go, for the rest to be within the limit. */
static size_t count_left_out(const operation_t *operations, size_t count)
{
    line_t copies[VECTRON_MOST_COPIES];
    for (size_t room = VECTRON_SVG_LIMIT; count; count--) {
        const operation_t *operation = &operations[count - 1];
        size_t shapes = operation->kind == OPERATION_CLEAR
                            ? 1
                            : vectron_line_wrap(&operation->line, operation->kind, copies);
        if (shapes > room) {
            break;
        }
        room -= shapes;
    }
    return count;
}

void vectron_svg_write(const scene_t *scene, uint32_t size, buffer_t *svg)
{
    buffer_format(svg,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
                  "viewBox=\"0 0 1 1\" stroke-width=\"%.7g\" stroke-linecap=\"round\">\n",
                  size, size, 1.0 / (size < VECTRON_LINES_ACROSS ? size : VECTRON_LINES_ACROSS));
    const operation_t *operations = vectron_scene_operations(scene);
    size_t left_out = count_left_out(operations, scene->count);
    if (left_out) {
        buffer_format(svg,
                      "<!-- The oldest %zu operations are left out: the limit is %d shapes. -->\n",
                      left_out, VECTRON_SVG_LIMIT);
    }
    write_clear(vectron_scene_background_after(scene, left_out) << 8 | OPAQUE, svg);
    for (size_t i = left_out; i < scene->count; i++) {
        if (operations[i].kind == OPERATION_CLEAR) {
            write_clear(operations[i].colour, svg);
        } else {
            write_line(&operations[i], svg);
        }
    }
    buffer_add_text(svg, "</svg>\n");
}

/* The .info file from which RetroArch learns what a libretro core is and can do. */
#pragma once

#include "consoles/console.h"

void core_info_write(const char *title, const console_t *console, buffer_t *text);

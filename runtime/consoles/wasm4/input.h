/* A frame's input is the nine bytes that the cart finds from GAMEPAD1 to MOUSE_BUTTONS. */
#pragma once

#include "base/bytes.h"
#include "consoles/controls.h"

/* The web runtime's keys. */
extern const key_binding_t wasm4_keys[];

void wasm4_pack_input(const controls_t *controls, buffer_t *input);
void wasm4_unpack_input(bytes_t input, controls_t *controls);
/* Input of any other size holds nothing, and has no mouse. */
void wasm4_write_input(uint8_t *memory, bytes_t input);

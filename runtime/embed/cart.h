/* What cartc generates for a library, in place of main(). */
#pragma once

#include "consoles/cart.h"

extern const cart_t *const embedded_cart;

/* What compilers and standard libraries import unasked, offered on every console. */
#pragma once

#include "api/table.h"

extern const api_class_t cartc_class_wasi;
extern const api_class_t cartc_class_assemblyscript;

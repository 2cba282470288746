/* What compilers and standard libraries import unasked, offered on every console. */
#pragma once

#include "api/table.h"

extern const api_class_t cartc_class_wasi;
/* A guest may import these with any signature. The member `unsupported` stands for each that has no
 * member of the right name and signature. */
extern const api_class_t cartc_class_wasi_rest;
extern const api_class_t cartc_class_assemblyscript;
/* A guest imports the members of these as console.NAME, Date.NAME and performance.NAME. */
extern const api_class_t cartc_class_assemblyscript_console;
extern const api_class_t cartc_class_assemblyscript_date;
extern const api_class_t cartc_class_assemblyscript_performance;
extern const api_class_t cartc_class_emscripten_standalone;
extern const api_class_t cartc_class_cut_results;

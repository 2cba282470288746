#include "generate/debug/debugging.h"

#include "generate/debug/c_variables.h"

void debugging_prepare(debugging_t *debugging, debug_level_t level, const program_t *program,
                       const api_class_t *console, const cache_t *cache)
{
    *debugging = (debugging_t){.level = level};
    if (level < DEBUG_CHECKED) {
        return;
    }
    debugging->layouts = alloc_zeroed(program->modules.count, sizeof *debugging->layouts);
    for (uint32_t i = 0; i < program->modules.count; i++) {
        variables_t variables = variables_read(program->modules.items[i].module);
        debugging->layouts[i] = memory_layout_find(program, i, console, &variables);
        if (level == DEBUG_IN_SOURCE_TERMS) {
            c_add_variables(&debugging->variable_types, &debugging->variable_setting, program, i,
                            &variables);
        }
        variables_free(&variables);
    }
    if (level == DEBUG_IN_SOURCE_TERMS) {
        source_terms_find(&debugging->terms, program, cache);
    }
}

void debugging_free(debugging_t *debugging)
{
    free(debugging->layouts);
    source_terms_free(&debugging->terms);
    buffer_free(&debugging->variable_types);
    buffer_free(&debugging->variable_setting);
}

#include "api/toolchain_imports.h"
#include "game/check/checker.h"
#include "hosts/console_registry.h"

/* An import says more than an export, since several consoles call `update`. */
enum { IMPORTED_FUNCTION_FIT = 4, IMPORTED_MEMORY_FIT = 3, EXPORT_FIT = 2 };

/* AssemblyScript imports its own `trace` on any console, and one console has the same name. */
static bool is_from_toolchain(const module_t *module, const import_t *import)
{
    const api_member_t *member =
        checker_find_member(&cartc_class_assemblyscript, API_MEMBER_FUNCTION, import->name);
    return member && import->kind == ITEM_FUNCTION &&
           !strcmp(module_function_signature(module, import->index).parameters,
                   api_signature(member).parameters);
}

static long fit_of_imports(const console_t *console, const module_t *module)
{
    long fit = 0;
    for (size_t i = 0; i < module->imports.count; i++) {
        const import_t *import = &module->imports.items[i];
        if (import->kind == ITEM_MEMORY) {
            bool is_supplied = console->memory_pages && bytes_equal_text(import->module, "env");
            fit += is_supplied ? IMPORTED_MEMORY_FIT : 0;
        } else if (bytes_equal_text(import->module, console->api->module) &&
                   checker_find_member(console->api, API_MEMBER_FUNCTION, import->name) &&
                   !is_from_toolchain(module, import)) {
            fit += IMPORTED_FUNCTION_FIT;
        }
    }
    return fit;
}

static long fit_of_exports(const console_t *console, const input_t *inputs, size_t count)
{
    long fit = 0;
    bool lacks_required = false;
    for (const api_member_t *member = console->api->members; member->kind != API_MEMBER_END;
         member++) {
        item_kind_t kind = checker_export_kind(member);
        if (kind != ITEM_FUNCTION && kind != ITEM_GLOBAL) {
            continue; /* an exported memory says nothing of the console */
        }
        bool is_exported = false;
        for (size_t i = 0; i < count; i++) {
            is_exported |= module_export(&inputs[i].module, bytes_of_text(member->name)) != NULL;
        }
        fit += is_exported ? EXPORT_FIT : 0;
        lacks_required |= member->is_required && !is_exported;
    }
    return fit && lacks_required ? fit - 1 : fit;
}

const console_t *check_detect_console(const input_t *inputs, size_t count)
{
    const console_t *best = NULL;
    long best_fit = 0;
    for (const console_t *const *console = all_consoles; *console; console++) {
        long fit = fit_of_exports(*console, inputs, count);
        for (size_t i = 0; i < count; i++) {
            fit += fit_of_imports(*console, &inputs[i].module);
        }
        /* A tie goes against a console whose memory the cart has not asked for. */
        if (fit > best_fit || (best && fit == best_fit && best->memory_pages)) {
            best = *console;
            best_fit = fit;
        }
    }
    return best;
}

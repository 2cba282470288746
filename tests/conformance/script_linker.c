/* Builds any modules, with no console, through cartc's own stages and into script_player.c:
 *
 *     script_linker MANIFEST PLAYER.a OUTPUT CC LEVEL metered|unmetered [TARGET]
 *
 * A line of the manifest is `module FILE`, `unlinkable FILE` or `register NUMBER NAME`. Every
 * function and global is exported as NUMBER:HEX, from its module's number and its name. */
#include <stdio.h>

#include "base/os_files.h"
#include "base/text.h"
#include "game/inputs.h"
#include "game/whole_program.h"
#include "native/compile.h"
#include "native/link.h"

typedef struct {
    bytes_t name;
    uint32_t module;
} registration_t;

typedef struct {
    cache_t *cache;
    program_t program;
    ARRAY_OF(input_t *) inputs;
    ARRAY_OF(registration_t) registered;
    strings_t strings;
    problem_t problem;
} linker_t;

static bool bind_imports(linker_t *linker, const input_t *input)
{
    buffer_t mistake = {0};
    bool bound = true;
    for (size_t i = 0; bound && i < input->module.imports.count; i++) {
        const import_t *import = &input->module.imports.items[i];
        size_t after = linker->registered.count;
        while (after && !bytes_equal(linker->registered.items[after - 1].name, import->module)) {
            after--;
        }
        bound = (after &&
                 program_import_export(&linker->program, import,
                                       linker->registered.items[after - 1].module, &mistake)) ||
                FAIL(&linker->problem, STATUS_BAD_INPUT, "%s: import %zu %s", input->path, i,
                     buffer_text(&mistake));
    }
    buffer_free(&mistake);
    return bound;
}

/* cartc links before anything runs, so it knows only a memory's first size. A few modules of the
 * suite ask for the size to which earlier commands have grown one; they get the memory as it is. */
static bool bind_to_grown_memory(linker_t *linker, input_t *input)
{
    if (!input->module.import_counts[ITEM_MEMORY]) {
        return false;
    }
    for (uint32_t i = 0; i < input->module.import_counts[ITEM_MEMORY]; i++) {
        input->module.items[ITEM_MEMORY].items[i].limits.initial = 0;
    }
    printf("%s imports a memory that has grown\n", input->path);
    return bind_imports(linker, input);
}

static void export_all(linker_t *linker, const program_module_t *linked)
{
    uint32_t number = (uint32_t)linker->program.modules.count - 1;
    for (size_t i = 0; i < linked->module->exports.count; i++) {
        export_t export = linked->module->exports.items[i];
        if (export.kind != ITEM_FUNCTION && export.kind != ITEM_GLOBAL) {
            continue;
        }
        bytes_t original = linked->module->export_names.names.items[i];
        buffer_t name = {0};
        buffer_format(&name, "%u:", number);
        for (size_t j = 0; j < original.size; j++) {
            buffer_format(&name, "%02x", original.data[j]);
        }
        strings_add(&linker->strings, buffer_text(&name));
        buffer_free(&name);
        ARRAY_PUSH(&linker->program.exports,
                   (program_export_t){linker->strings.items[linker->strings.count - 1], number,
                                      export.kind, linked->numbers[export.kind][export.index], true,
                                      true});
    }
}

static bool add_module(linker_t *linker, bytes_t file, bool should_link)
{
    strings_add_format(&linker->strings, "%.*s", BYTES_ARGS(file));
    const char *path = linker->strings.items[linker->strings.count - 1];
    input_t *input = alloc_zeroed(1, sizeof *input);
    ARRAY_PUSH(&linker->inputs, input);
    if (!input_read(input, path, linker->cache, &linker->problem)) {
        return false;
    }
    program_module_t *linked = program_begin_module(&linker->program, &input->module, path);
    bool bound =
        bind_imports(linker, input) || (should_link && bind_to_grown_memory(linker, input));
    if (bound && should_link) {
        program_finish_module(&linker->program);
        export_all(linker, linked);
        return true;
    }
    program_abandon_module(&linker->program);
    return bound ? FAIL(&linker->problem, STATUS_BAD_INPUT, "%s should not link", path)
                 : !should_link;
}

static bool follow_manifest(linker_t *linker, bytes_t manifest)
{
    for (bytes_t line, verb, rest; text_take_line(&manifest, &line);) {
        bytes_t number;
        bytes_t name;
        uint64_t module;
        if (!text_split(line, ' ', &verb, &rest)) {
            return FAIL(&linker->problem, STATUS_BAD_INPUT, "bad line: %.*s", BYTES_ARGS(line));
        }
        if (text_split(rest, ' ', &number, &name) && text_to_u64(number, &module)) {
            ARRAY_PUSH(&linker->registered, (registration_t){name, (uint32_t)module});
        } else if (!add_module(linker, rest, bytes_equal_text(verb, "module"))) {
            return false;
        }
    }
    return true;
}

static bool build(linker_t *linker, char **argv)
{
    toolchain_t toolchain = {0};
    progress_t progress = progress_begin();
    compile_settings_t settings = {&toolchain, linker->cache, &progress,
                                   .optimisation = (unsigned)(argv[5][0] - '0')};
    plan_t plan = {.prefix = "guest",
                   .is_metered = !strcmp(argv[6], "metered"),
                   .is_optimised = settings.optimisation};
    whole_program_survey(&linker->program);
    plan_make(&plan, &linker->program);
    link_request_t request = {0};
    bool ok = toolchain_find(&toolchain, argv[4], argv[7], linker->cache, &linker->problem) &&
              compile_guests(&settings, &plan, 1, NULL, &request.objects, &linker->problem);
    strings_add(&request.objects, argv[2]);
    ok = ok && link_game(&toolchain, &request, argv[3], &linker->problem);
    strings_free(&request.objects);
    toolchain_free(&toolchain);
    plan_free(&plan);
    return ok;
}

int main(int argc, char **argv)
{
    linker_t linker = {0};
    if (argc < 7 || !(linker.cache = cache_open(&linker.problem))) {
        return STATUS_BAD_INPUT;
    }
    buffer_t manifest = {0};
    bool ok = os_read_file(argv[1], MODULE_SIZE_LIMIT, &manifest, &linker.problem) &&
              follow_manifest(&linker, buffer_bytes(&manifest)) && build(&linker, argv);
    program_free(&linker.program);
    for (size_t i = 0; i < linker.inputs.count; i++) {
        input_free(linker.inputs.items[i]);
        free(linker.inputs.items[i]);
    }
    free(linker.inputs.items);
    free(linker.registered.items);
    strings_free(&linker.strings);
    buffer_free(&manifest);
    cache_close(linker.cache);
    return ok ? 0 : (int)problem_report(&linker.problem);
}

/* Any bytes are read or refused. What is valid is checked, and what fits its console is planned and
 * lowered, into modules that must be valid in their turn. */
#include "game/check/check.h"
#include "generate/glue.h"
#include "generate/lower.h"
#include "hosts/console_registry.h"

enum { MEMORY_LIMIT = 256 << 20 };

static void require_valid(bytes_t lowered)
{
    module_t module;
    problem_t problem;
    if (!module_read(&module, lowered, &problem) && !strstr(problem.text, "over the limit")) {
        abort();
    }
    module_free(&module);
}

static void generate(const program_t *program, size_t variant)
{
    plan_t plan = {.prefix = "guest", .is_metered = variant & 1, .is_optimised = variant % 8 > 1};
    debug_level_t level = variant % 5 == 4 ? DEBUG_CHECKED : DEBUG_NONE;
    debugging_prepare(&plan.debugging, level, program, all_consoles[0]->api, NULL);
    plan_make(&plan, program);
    for (size_t i = 0; i < plan.units.count; i++) {
        unit_t unit = {.contents = &plan.units.items[i], .has_small_frames = variant % 8 > 5};
        buffer_t lowered = {0};
        lower_unit(&unit, &plan, &lowered);
        require_valid(buffer_bytes(&lowered));
        buffer_free(&lowered);
        unit_free(&unit);
    }
    generated_source_t glue = {.name = "glue"};
    glue_write(&plan, &glue);
    buffer_free(&glue.c);
    buffer_free(&glue.data);
    plan_free(&plan);
}

/* The module is given twice, so that one which imports from "first" links to its own copy. */
static void check_and_generate(const input_t *input)
{
    const console_t *console = check_detect_console(input, 1);
    host_files_t no_hosts = {0};
    check_rules_t rules = {.console = console ? console : all_consoles[0],
                           .hosts = &no_hosts,
                           .memory_limit = MEMORY_LIMIT};
    input_t second = *input;
    second.path = "second.wasm";
    program_t program = {0};
    findings_t findings = {0};
    check_guest(&rules, (const input_t *[]){input, &second}, 2, &program, &findings);
    if (!findings.mistake_count) {
        generate(&program, input->module.file.size);
    }
    findings_free(&findings);
    program_free(&program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input_t input = {.path = "first.wasm"};
    problem_t problem;
    if (module_read(&input.module, (bytes_t){data, size}, &problem)) {
        check_and_generate(&input);
    } else if (problem.status != STATUS_BAD_INPUT) {
        abort();
    }
    module_free(&input.module);
    return 0;
}

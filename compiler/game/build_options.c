#include "game/build_options.h"

#include "system/outputs.h"

#define FIELD(name) offsetof(build_options_t, name)

static const option_t table[] = {
    {"--console", "NAME", "the console; by default, detected from the imports and exports",
     OPTION_TEXT, FIELD(console), 0, 0},
    {"-O", "0|1|2|3", "how hard the C compiler optimises; it never changes a result", OPTION_NUMBER,
     FIELD(optimisation), 0, 3},
    {"-g", NULL, "for gdb and perf: keep the names and lines of its source, and warn of mistakes",
     OPTION_FLAG, FIELD(is_for_debugger), 0, 0},
    {"--cc", "COMPILER", "the C compiler, gcc or clang", OPTION_TEXT, FIELD(cc), 0, 0},
    {"--target", "TRIPLE", "build for another system, such as x86_64-windows-gnu", OPTION_TEXT,
     FIELD(target), 0, 0},
    {"--profile", "REPLAY", "optimise for what this replay does; may be repeated", OPTION_LIST,
     FIELD(profiles), 0, 0},
    {"--emit-c", "DIR", "also write the generated C there", OPTION_TEXT, FIELD(emit_c), 0, 0},
    {"--title", "TEXT", "the name that players see", OPTION_TEXT, FIELD(title), 0, 0},
    {"--id", "NAME", "names the folder of saved games", OPTION_TEXT, FIELD(id), 0, 0},
    {"--icon", "PNG", "the window's icon", OPTION_TEXT, FIELD(icon), 0, 0},
    {"--font", "FILE", "replaces the console's font", OPTION_TEXT, FIELD(font), 0, 0},
    {"--host", "FILE.c", "adds the host classes that it declares; may be repeated", OPTION_LIST,
     FIELD(hosts), 0, 0},
    {"--fuel", "N", "the instructions that a guest may run in one frame", OPTION_NUMBER,
     FIELD(fuel), 1, BUILD_FUEL_LIMIT},
    {"--max-memory", "SIZE", "the guest's memory limit, such as 64M", OPTION_SIZE,
     FIELD(memory_limit), 1 << 16, BUILD_MEMORY_LIMIT},
    {0},
};

option_group_t build_option_group(build_options_t *options)
{
    return (option_group_t){table, options};
}

void build_options_free(build_options_t *options)
{
    strings_free(&options->inputs);
    strings_free(&options->profiles);
    strings_free(&options->hosts);
}

bool build_options_allow_output(const build_options_t *options, const char *output,
                                problem_t *problem)
{
    return output_spares_all(output, &options->inputs, problem) &&
           output_spares_all(output, &options->profiles, problem) &&
           output_spares_all(output, &options->hosts, problem) &&
           output_spares(output, options->icon, problem) &&
           output_spares(output, options->font, problem);
}

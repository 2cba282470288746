#include "commands/sdk/sdk.h"

#include "base/log.h"
#include "base/os_files.h"
#include "commands/command.h"
#include "hosts/console_registry.h"
#include "hosts/host_files.h"
#include "system/outputs.h"

extern const command_t command_sdk;

typedef struct {
    const char *console;
    const char *language;
    strings_t hosts;
    const char *output;
} sdk_options_t;

#define FIELD(name) offsetof(sdk_options_t, name)

static const option_t option_table[] = {
    {"--console", "NAME", "the console; without it, only the host classes are written", OPTION_TEXT,
     FIELD(console), 0, 0},
    {"--lang", "LANG", "c, rust, zig, assemblyscript, wat, json or markdown", OPTION_TEXT,
     FIELD(language), 0, 0},
    {"--host", "FILE.c", "adds the host classes that it declares; may be repeated", OPTION_LIST,
     FIELD(hosts), 0, 0},
    {"-o", "FILE", "write there instead of to standard output", OPTION_TEXT, FIELD(output), 0, 0},
    {0},
};

static void keep_offered_classes(host_files_t *hosts, const console_t *console)
{
    size_t kept = 0;
    for (size_t i = 0; i < hosts->classes.count; i++) {
        const api_class_t *owner = hosts->classes.items[i];
        if (!console || api_is_offered(owner, console->name)) {
            hosts->classes.items[kept++] = owner;
        } else {
            log_notice("the class %s is left out: its scope is %s", owner->name,
                       api_find(owner, API_MEMBER_SCOPE, NULL)->name);
        }
    }
    hosts->classes.count = kept;
}

static bool read_hosts(host_files_t *hosts, const strings_t *paths, problem_t *problem)
{
    cache_t *cache = cache_open(problem);
    bool ok = cache && host_files_read(hosts, paths, cache, problem);
    cache_close(cache);
    return ok;
}

static bool deliver(const buffer_t *text, const char *output, const host_files_t *hosts,
                    problem_t *problem)
{
    if (!output) {
        fputs(buffer_text(text), stdout);
        return true;
    }
    return output_spares_all(output, &hosts->sources, problem) &&
           os_write_file(output, buffer_bytes(text), 0, problem);
}

static bool generate(const sdk_options_t *options, problem_t *problem)
{
    const sdk_language_t *language = sdk_language_named(options->language, problem);
    const console_t *console =
        language && options->console ? console_named(options->console, problem) : NULL;
    if (!language || (options->console && !console)) {
        return false;
    }
    host_files_t hosts = {0};
    bool ok = !options->hosts.count || read_hosts(&hosts, &options->hosts, problem);
    if (ok) {
        keep_offered_classes(&hosts, console);
        buffer_t text = {0};
        language->write(&(sdk_request_t){console, hosts.classes.items, hosts.classes.count}, &text);
        ok = deliver(&text, options->output, &hosts, problem);
        buffer_free(&text);
    }
    host_files_free(&hosts);
    return ok;
}

static status_t run(int argc, char **argv)
{
    sdk_options_t options = {0};
    option_group_t group = {option_table, &options};
    command_line_t line = {.groups = &group, .group_count = 1};
    status_t status;
    if (command_parse(&command_sdk, &line, 0, argc, argv, &status)) {
        problem_t problem;
        bool is_complete =
            !line.operands.count && options.language && (options.console || options.hosts.count);
        bool done = is_complete
                        ? generate(&options, &problem)
                        : FAIL(&problem, STATUS_BAD_INPUT,
                               "give a language, and a console or a host file; usage: cartc sdk %s",
                               command_sdk.usage);
        status = done ? STATUS_OK : problem_report(&problem);
    }
    strings_free(&options.hosts);
    strings_free(&line.operands);
    return status;
}

const command_t command_sdk = {
    "sdk",
    "[--console NAME] [--host FILE.c]... --lang LANG [-o FILE]",
    "Print a console's API as bindings or as a reference.",
    run,
};

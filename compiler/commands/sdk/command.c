#include "commands/sdk/sdk.h"

#include "base/log.h"
#include "base/os_files.h"
#include "base/text.h"
#include "commands/command.h"
#include "commands/sdk/sprite.h"
#include "hosts/console_registry.h"
#include "hosts/host_files.h"
#include "system/outputs.h"

extern const command_t command_sdk;

typedef struct {
    const char *console;
    const char *language;
    strings_t hosts;
    strings_t images;
    const char *output;
    const char *depfile;
} sdk_options_t;

#define FIELD(name) offsetof(sdk_options_t, name)

static const option_t option_table[] = {
    {"--console", "NAME", "the console; without it, only the host classes are written", OPTION_TEXT,
     FIELD(console), 0, 0},
    {"--lang", "LANG", "c, rust, zig, assemblyscript, go, wat, json or markdown", OPTION_TEXT,
     FIELD(language), 0, 0},
    {"--host", "FILE.c", "adds the host classes that it declares; may be repeated", OPTION_LIST,
     FIELD(hosts), 0, 0},
    {"-o", "FILE", "write there instead of to standard output", OPTION_TEXT, FIELD(output), 0, 0},
    {"--depfile", "FILE",
     "with -o: list the host files and their headers there, as a rule for make", OPTION_TEXT,
     FIELD(depfile), 0, 0},
    {0},
};

/* Not a key of cart.ini, where it would take the place of a project's bindings. */
static const option_t image_option_table[] = {
    {"--image", "FILE.png", "write it as a WASM-4 sprite, and no bindings; may be repeated",
     OPTION_LIST, FIELD(images), 0, 0},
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

static void add_make_word(buffer_t *rules, const char *path)
{
    for (; *path; path++) {
        buffer_add_text(rules, *path == '$' ? "$" : strchr(" \t#", *path) ? "\\" : "");
        buffer_add_byte(rules, (uint8_t)*path);
    }
}

/* As a C compiler's -MD -MP writes it: the empty rules let make go on when a header is deleted. */
static bool write_depfile(const sdk_options_t *options, const strings_t *sources,
                          problem_t *problem)
{
    buffer_t rules = {0};
    add_make_word(&rules, options->output);
    buffer_add_byte(&rules, ':');
    for (size_t i = 0; i < sources->count; i++) {
        buffer_add_byte(&rules, ' ');
        add_make_word(&rules, sources->items[i]);
    }
    buffer_add_byte(&rules, '\n');
    for (size_t i = 0; i < sources->count; i++) {
        add_make_word(&rules, sources->items[i]);
        buffer_add_text(&rules, ":\n");
    }
    bool ok = output_spares_all(options->depfile, sources, problem) &&
              os_write_file(options->depfile, buffer_bytes(&rules), 0, problem);
    buffer_free(&rules);
    return ok;
}

/* The bindings come last, so that make finds them no older than their depfile. */
static bool deliver(const buffer_t *text, const sdk_options_t *options, const strings_t *sources,
                    problem_t *problem)
{
    if (!options->output) {
        fputs(buffer_text(text), stdout);
        return true;
    }
    return output_spares_all(options->output, sources, problem) &&
           (!options->depfile || write_depfile(options, sources, problem)) &&
           os_write_file(options->output, buffer_bytes(text), 0, problem);
}

static bool generate(const sdk_options_t *options, problem_t *problem)
{
    if (options->depfile && !options->output) {
        return FAIL(problem, STATUS_BAD_INPUT, "--depfile needs -o, to name its rule's target");
    }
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
        ok = deliver(&text, options, &hosts.sources, problem);
        buffer_free(&text);
    }
    host_files_free(&hosts);
    return ok;
}

static bool convert_images(const command_line_t *line, const sdk_options_t *options,
                           project_file_t *project, problem_t *problem)
{
    if (options->console && !text_is_word(bytes_of_text(options->console), "wasm4")) {
        return FAIL(problem, STATUS_BAD_INPUT, "--image makes sprites for wasm4 only");
    }
    if (line->operands.count || options->hosts.count || options->depfile) {
        return FAIL(
            problem, STATUS_BAD_INPUT,
            "usage: cartc sdk --image FILE.png [--image FILE.png]... [--lang LANG] [-o FILE]");
    }
    if (!options->language && os_file_info(PROJECT_FILE_NAME, NULL) &&
        !command_read_project(line, project, problem)) {
        return false;
    }
    const sdk_language_t *language =
        sdk_language_named(options->language ? options->language : "c", problem);
    buffer_t text = {0};
    bool ok = language && sprites_write(&options->images, language, &text, problem) &&
              deliver(&text, options, &options->images, problem);
    buffer_free(&text);
    return ok;
}

static bool complete(const command_line_t *line, const sdk_options_t *options,
                     project_file_t *project, problem_t *problem)
{
    if (!options->console && !options->hosts.count && os_file_info(PROJECT_FILE_NAME, NULL) &&
        !command_read_project(line, project, problem)) {
        return false;
    }
    return (!line->operands.count && options->language &&
            (options->console || options->hosts.count)) ||
           FAIL(problem, STATUS_BAD_INPUT,
                "give a language, and a console or a host file; usage: cartc sdk %s",
                command_sdk.usage);
}

static status_t run(int argc, char **argv)
{
    sdk_options_t options = {0};
    project_file_t project = {0};
    option_group_t groups[] = {{option_table, &options}, {image_option_table, &options}};
    command_line_t line = {.groups = groups, .group_count = COUNT_OF(groups)};
    status_t status;
    if (command_parse(&command_sdk, &line, 0, argc, argv, &status)) {
        problem_t problem;
        bool done = options.images.count ? convert_images(&line, &options, &project, &problem)
                                         : complete(&line, &options, &project, &problem) &&
                                               generate(&options, &problem);
        status = done ? STATUS_OK : problem_report(&problem);
    }
    strings_free(&options.hosts);
    strings_free(&options.images);
    strings_free(&line.operands);
    project_file_free(&project);
    return status;
}

const command_t command_sdk = {
    "sdk",
    "[--console NAME] [--host FILE.c | --image FILE.png]... --lang LANG [-o FILE [--depfile FILE]]",
    "Print a console's API as bindings or as a reference, or a picture as a sprite.",
    run,
    option_table,
};

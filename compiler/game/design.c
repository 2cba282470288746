#include "game/design.h"

#include <ctype.h>

#include "base/os_files.h"
#include "base/text.h"
#include "hosts/console_registry.h"
#include "media/png_file.h"

enum {
    USUAL_MEMORY_LIMIT = 256 << 20,
    MODULE_COUNT_LIMIT = 256,
    ASSET_SIZE_LIMIT = 16 << 20,
    LARGEST_ICON_SIDE = 1024,
    LONGEST_ID = 100,
};

static bool read_inputs(design_t *design, const strings_t *paths, cache_t *cache,
                        problem_t *problem)
{
    for (size_t i = 0; i < paths->count; i++) {
        ARRAY_PUSH(&design->inputs, (input_t){0});
        if (!input_read(&design->inputs.items[i], paths->items[i], cache, problem)) {
            return false;
        }
    }
    return paths->count || FAIL(problem, STATUS_BAD_INPUT, "no .wasm or .wat file was given");
}

static bool choose_console(design_t *design, const build_options_t *options, problem_t *problem)
{
    if (options->console) {
        design->console = console_named(options->console, problem);
        return design->console;
    }
    design->console = check_detect_console(design->inputs.items, design->inputs.count);
    return design->console ||
           FAIL(problem, STATUS_BAD_INPUT,
                "%s: no console knows any of its imports or exports; export its entry points, "
                "such as update, or choose with --console",
                design->inputs.items[0].path);
}

static bool read_icon(design_t *design, const char *path, problem_t *problem)
{
    if (!os_read_file(path, ASSET_SIZE_LIMIT, &design->icon, problem)) {
        return false;
    }
    canvas_t picture = {0};
    bool is_png =
        png_file_decode(buffer_bytes(&design->icon), LARGEST_ICON_SIDE, &picture, problem);
    canvas_free(&picture);
    if (!is_png) {
        problem_add_context(problem, "%s", path);
    }
    return is_png;
}

static bool read_font(design_t *design, const char *path, problem_t *problem)
{
    if (!design->console->load_font) {
        return FAIL(problem, STATUS_BAD_INPUT, "--font: the %s console takes no font",
                    design->console->name);
    }
    buffer_t file = {0};
    bool is_font = os_read_file(path, ASSET_SIZE_LIMIT, &file, problem);
    if (is_font && !design->console->load_font(buffer_bytes(&file), &design->font, problem)) {
        problem_add_context(problem, "%s", path);
        is_font = false;
    }
    buffer_free(&file);
    design->identity.font = digest_of(buffer_bytes(&design->font));
    return is_font;
}

/* Something readable from `name`, and enough of a hash to tell one `source` from another. */
static char *derive_id(bytes_t name, const char *source)
{
    enum { LONGEST_READABLE = 40 };
    buffer_t id = {0};
    for (size_t i = 0; i < name.size && id.size < LONGEST_READABLE; i++) {
        if (name.data[i] < 0x80 && isalnum(name.data[i])) {
            buffer_add_byte(&id, (uint8_t)tolower(name.data[i]));
        } else if (id.size && id.data[id.size - 1] != '-') {
            buffer_add_byte(&id, '-');
        }
    }
    buffer_format(&id, "%s%.8s", id.size && id.data[id.size - 1] != '-' ? "-" : "",
                  digest_hex(digest_of(bytes_of_text(source))).text);
    return (char *)id.data;
}

static bool is_safe_id(const char *id)
{
    for (const char *at = id; *at; at++) {
        if (*at == '/' || *at == '\\' || iscntrl((unsigned char)*at)) {
            return false;
        }
    }
    return id[0] && id[0] != '.' && strlen(id) <= LONGEST_ID;
}

static bool choose_names(design_t *design, const build_options_t *options, problem_t *problem)
{
    const char *first = design->inputs.items[0].path;
    buffer_t title = {0};
    text_add_utf8(&title, options->title ? bytes_of_text(options->title) : path_stem(first));
    design->title = alloc_string(buffer_text(&title));
    buffer_free(&title);
    if (options->id) {
        design->id = alloc_string(options->id);
        return is_safe_id(options->id) ||
               FAIL(problem, STATUS_BAD_INPUT,
                    "--id names a folder: it takes 1 to %d bytes, with no slash, backslash, "
                    "control character or leading dot",
                    LONGEST_ID);
    }
    char *full_path = options->title ? NULL : os_real_path(first);
    design->id = derive_id(bytes_of_text(design->title), full_path ? full_path : design->title);
    free(full_path);
    return true;
}

static void identify_module(design_t *design, const input_t *input)
{
    digest_add_digest(&design->identity.modules, input->code_digest);
    digest_add_digest(&design->whole_files, input->digest);
}

static void add_seat(design_t *design, const check_rules_t *rules, const input_t *input)
{
    guest_design_t seat = {input, input->digest,
                           .symbol = alloc_format("guest_%s", digest_hex(input->digest).text)};
    for (size_t i = 0; i < design->guests.count; i++) {
        seat.is_repeat |= digest_equal(design->guests.items[i].digest, seat.digest);
    }
    if (!seat.is_repeat) {
        check_guest(rules, &input, 1, &seat.program, &design->findings);
    }
    ARRAY_PUSH(&design->guests, seat);
    identify_module(design, input);
}

static bool add_linked_guest(design_t *design, const check_rules_t *rules, problem_t *problem)
{
    size_t count = design->inputs.count;
    if (count > MODULE_COUNT_LIMIT) {
        return FAIL(problem, STATUS_BAD_INPUT, "a game may have at most %d modules",
                    MODULE_COUNT_LIMIT);
    }
    const input_t *ordered[MODULE_COUNT_LIMIT];
    for (size_t i = 0; i < count; i++) {
        ordered[i] = &design->inputs.items[i];
    }
    if (!inputs_order(ordered, count, problem)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        identify_module(design, ordered[i]);
        digest_add(&design->linkage, path_stem(ordered[i]->path));
    }
    guest_design_t guest = {design->inputs.items, design->whole_files,
                            .symbol = alloc_string("guest")};
    check_guest(rules, ordered, count, &guest.program, &design->findings);
    ARRAY_PUSH(&design->guests, guest);
    return true;
}

static bool check(design_t *design, const build_options_t *options, bool is_packaged,
                  problem_t *problem)
{
    const console_t *console = design->console;
    cart_identity_t *identity = &design->identity;
    identity->host_files = options->hosts.count ? design->hosts.digest : (digest_t){0};
    identity->fuel = options->fuel.given ? options->fuel.value : console->fuel;
    identity->memory_limit = options->memory_limit.given ? options->memory_limit.value
                             : console->memory_limit     ? console->memory_limit
                                                         : USUAL_MEMORY_LIMIT;
    check_rules_t rules = {console, &design->hosts, identity->memory_limit, is_packaged,
                           options->font != NULL};
    for (size_t i = 0; console->seats && i < design->inputs.count; i++) {
        add_seat(design, &rules, &design->inputs.items[i]);
    }
    if (!console->seats && !add_linked_guest(design, &rules, problem)) {
        return false;
    }
    size_t count = design->findings.mistake_count;
    return !count || FAIL(problem, STATUS_BAD_INPUT, "%zu mistake%s for the %s console%s", count,
                          count == 1 ? "" : "s", console->name,
                          options->console ? "" : "; --console chooses another");
}

bool design_read(design_t *design, const build_options_t *options, bool is_packaged, cache_t *cache,
                 problem_t *problem)
{
    *design = (design_t){.is_for_debugger = options->is_for_debugger};
    if (is_packaged && options->is_for_debugger) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "a package has no debug information; use -g with cartc build");
    }
    return read_inputs(design, &options->inputs, cache, problem) &&
           choose_console(design, options, problem) && choose_names(design, options, problem) &&
           (!options->icon || read_icon(design, options->icon, problem)) &&
           (!options->font || read_font(design, options->font, problem)) &&
           host_files_read(&design->hosts, &options->hosts, cache, problem) &&
           check(design, options, is_packaged, problem);
}

void design_free(design_t *design)
{
    for (size_t i = 0; i < design->guests.count; i++) {
        program_free(&design->guests.items[i].program);
        free(design->guests.items[i].symbol);
    }
    for (size_t i = 0; i < design->inputs.count; i++) {
        input_free(&design->inputs.items[i]);
    }
    free(design->guests.items);
    free(design->inputs.items);
    host_files_free(&design->hosts);
    findings_free(&design->findings);
    buffer_free(&design->icon);
    buffer_free(&design->font);
    free(design->title);
    free(design->id);
}

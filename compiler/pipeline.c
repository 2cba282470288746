#include "pipeline.h"

#include "base/log.h"
#include "base/path.h"
#include "generate/game_main.h"
#include "native/emulator.h"
#include "native/page.h"
#include "native/profile.h"
#include "native/windows_resources.h"
#include "system/file_stamp.h"
#include "wasm/debug/demangle.h"

enum { USUAL_OPTIMISATION = 2, QUICK_OPTIMISATION = 0 };

typedef struct {
    const build_options_t *options;
    build_kind_t kind;
    design_t design;
    build_options_t sources; /* the options, with the headers of host files among the hosts */
    toolchain_t toolchain;
    progress_t progress;
    compile_settings_t settings;
    ARRAY_OF(plan_t) plans;
    generated_source_t main;
    strings_t host_objects;
} build_t;

static void print_lines(const strings_t *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        log_notice("%s", lines->items[i]);
    }
}

static bool read_and_report(design_t *design, const build_options_t *options, build_kind_t kind,
                            cache_t *cache, problem_t *problem)
{
    bool fits = design_read(design, options, kind.is_packaged, cache, problem);
    if (!kind.is_quiet) {
        print_lines(&design->findings.warnings);
    }
    print_lines(&design->findings.mistakes);
    return fits;
}

static bool protect_sources(build_t *build, problem_t *problem)
{
    build->sources = *build->options;
    build->sources.hosts = build->design.hosts.sources;
    return !build->kind.output ||
           build_options_allow_output(&build->sources, build->kind.output, problem);
}

static bool find_tools(build_t *build, cache_t *cache, problem_t *problem)
{
    const build_options_t *options = build->options;
    unsigned usual = (build->kind.is_quick || options->is_for_debugger) && !options->profiles.count
                         ? QUICK_OPTIMISATION
                         : USUAL_OPTIMISATION;
    build->settings = (compile_settings_t){
        &build->toolchain,
        cache,
        &build->progress,
        options->optimisation.given ? (unsigned)options->optimisation.value : usual,
        .emit_folder = options->emit_c,
        .sources = &build->sources};
    return toolchain_find(&build->toolchain, options->cc, options->target, cache, problem);
}

static bool is_for_web(const build_t *build)
{
    return build->toolchain.target->system == SYSTEM_WEB;
}

static bool check_form(const build_t *build, problem_t *problem)
{
    if (is_for_web(build) && (build->options->is_for_debugger || !build->kind.output)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "--target web is only for cartc build and cartc package, and without -g");
    }
    if (build->kind.form == FORM_LIBRETRO && !build->design.console->draw) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "a libretro core needs a screen, and the %s console has none",
                    build->design.console->name);
    }
    return link_check_form(&build->toolchain, build->kind.form, problem);
}

static void make_plans(build_t *build)
{
    const cache_t *cache = build->settings.cache;
    debug_level_t level =
        build->options->is_for_debugger ? DEBUG_IN_SOURCE_TERMS : build->kind.debugging;
    for (size_t i = 0; !build->kind.is_packaged && i < build->design.inputs.count; i++) {
        demangle_function_names(&build->design.inputs.items[i].module, cache);
    }
    for (size_t i = 0; i < build->design.guests.count; i++) {
        const guest_design_t *guest = &build->design.guests.items[i];
        if (!guest->is_repeat) {
            plan_t plan = {.prefix = guest->symbol,
                           .memory_limit = build->design.identity.memory_limit,
                           .is_metered = build->design.identity.fuel,
                           .is_optimised = build->settings.optimisation,
                           .drops_names = build->kind.is_packaged,
                           .measures_coverage = build->kind.measures_coverage,
                           .is_for_search = build->kind.explores};
            debugging_prepare(&plan.debugging, level, &guest->program, build->design.console->api,
                              cache);
            plan_make(&plan, &guest->program);
            ARRAY_PUSH(&build->plans, plan);
        }
    }
}

static void free_build(build_t *build)
{
    progress_erase(&build->progress);
    for (size_t i = 0; i < build->plans.count; i++) {
        plan_free(&build->plans.items[i]);
    }
    free(build->plans.items);
    buffer_free(&build->main.c);
    buffer_free(&build->main.data);
    strings_free(&build->host_objects);
    strings_free(&build->settings.profile_flags);
    toolchain_free(&build->toolchain);
    design_free(&build->design);
}

static bool link_objects(const build_t *build, link_request_t *request, const char *output,
                         problem_t *problem)
{
    if (link_game(&build->toolchain, request, output, problem)) {
        return true;
    }
    if (is_for_web(build)) {
        host_files_blame_for_web(&build->design.hosts, problem);
        return false;
    }
    /* A host file may call whatever this machine's glibc has. */
    bool may_need_newer = request->suits_old_glibc && build->host_objects.count;
    request->suits_old_glibc = false;
    return may_need_newer && link_game(&build->toolchain, request, output, problem);
}

static bool compile_and_link(build_t *build, bool collects_profile, const char *output,
                             problem_t *problem)
{
    link_request_t request = {.form = collects_profile ? FORM_EXECUTABLE : build->kind.form,
                              .has_window = build->kind.has_window,
                              .is_packaged = build->kind.is_packaged && !collects_profile,
                              .collects_profile = collects_profile,
                              .suits_old_glibc = !collects_profile,
                              .map = build->kind.link_map};
    bool ok =
        compile_guests(&build->settings, build->plans.items, build->plans.count, &build->main,
                       &request.objects, problem) &&
        (build->toolchain.target->system != SYSTEM_WINDOWS || request.form != FORM_EXECUTABLE ||
         windows_resources_compile(&build->design, &build->toolchain, build->settings.cache,
                                   &request.objects, problem));
    if (ok) {
        progress_show(&build->progress, "linking");
        strings_add_all(&request.objects, &build->host_objects);
        ok = link_objects(build, &request, output, problem);
    }
    strings_free(&request.objects);
    return ok;
}

static void write_main(build_t *build, game_form_t form)
{
    const build_kind_t *kind = &build->kind;
    bool has_launcher = kind->is_packaged && build->toolchain.target->system == SYSTEM_LINUX;
    buffer_free(&build->main.c);
    buffer_free(&build->main.data);
    game_main_write(&build->design,
                    (game_parts_t){kind->has_window, kind->has_tools, has_launcher, kind->explores,
                                   form != FORM_EXECUTABLE || is_for_web(build)},
                    &build->main);
}

static bool train(build_t *build, const char *game, problem_t *problem)
{
    compile_settings_t *settings = &build->settings;
    if (is_for_web(build)) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "a page takes no --profile; a browser makes its own");
    }
    if (!emulator_check(build->toolchain.target, problem)) {
        problem_add_context(problem, "a profile comes from running the game");
        return false;
    }
    profile_add_recording_flags(&build->toolchain, settings->cache, &settings->profile_flags);
    write_main(build, FORM_EXECUTABLE);
    bool is_linked = compile_and_link(build, true, game, problem);
    write_main(build, build->kind.form);
    strings_free(&settings->profile_flags);
    if (!is_linked) {
        return false;
    }
    progress_show(&build->progress, "playing the replays for a profile");
    return profile_train(&build->toolchain, settings->cache, game, &build->options->profiles,
                         &settings->profile_flags, problem);
}

static bool train_if_asked(build_t *build, const char *game, problem_t *problem)
{
    if (!build->options->profiles.count || train(build, game, problem)) {
        return true;
    }
    progress_erase(&build->progress);
    return build->kind.may_lack_profile && profile_do_without(build->toolchain.target, problem);
}

/* A DLL holds its own name, which is what a program that is linked to it will ask for. */
static const char *name_to_link(const build_t *build)
{
    const char *output = build->kind.output;
    if (build->toolchain.target->system != SYSTEM_WINDOWS) {
        return "game";
    }
    return build->kind.form == FORM_EXECUTABLE           ? "game.exe"
           : output && path_has_extension(output, "dll") ? path_name(output)
                                                         : "game.dll";
}

/* main.c holds the cart's identity, so it stands for the modules too. */
static bool identify_game(const build_t *build, digest_t *key, problem_t *problem)
{
    *key = build->toolchain.identity;
    digest_add(key, buffer_bytes(&build->main.c));
    digest_add(key, buffer_bytes(&build->main.data));
    digest_add_digest(key, build->design.linkage);
    digest_add_number(key, build->settings.optimisation);
    digest_add_number(key, build->kind.form);
    digest_add_text(key, name_to_link(build));
    digest_add_number(key, build->kind.is_packaged);
    digest_add_number(key, build->kind.debugging);
    digest_add_number(key, build->kind.measures_coverage);
    for (size_t i = 0; i < build->host_objects.count; i++) {
        const char *linked = build->host_objects.items[i];
        digest_add_text(key, path_name(linked)); /* for an object, its key in the cache */
        if (path_has_extension(linked, "a")) {
            file_stamp_add(key, linked);
        }
    }
    return profile_add_to_digest(key, &build->options->profiles, problem);
}

static char *make_executable(build_t *build, problem_t *problem)
{
    cache_t *cache = build->settings.cache;
    digest_t key;
    if (!identify_game(build, &key, problem)) {
        return NULL;
    }
    /* These write more than the game, or read more than its key covers. */
    bool is_needed =
        build->options->emit_c || build->kind.link_map || build->options->is_for_debugger;
    char *executable = is_needed ? NULL : cache_find(cache, key, "game");
    if (executable) {
        return executable;
    }
    make_plans(build);
    char *output = alloc_format("%s/%s", cache_scratch(cache), name_to_link(build));
    if (train_if_asked(build, output, problem) && compile_and_link(build, false, output, problem) &&
        (!is_for_web(build) ||
         page_wrap_module(output, &build->design, &build->toolchain, problem))) {
        executable = cache_store(cache, key, "game", output);
    }
    free(output);
    return executable;
}

bool pipeline_build(const build_options_t *options, build_kind_t kind, cache_t *cache,
                    built_game_t *game, problem_t *problem)
{
    build_t build = {options, kind, .progress = progress_begin()};
    const design_t *design = &build.design;
    *game = (built_game_t){0};
    if (read_and_report(&build.design, options, kind, cache, problem) &&
        protect_sources(&build, problem) && find_tools(&build, cache, problem) &&
        check_form(&build, problem) &&
        (is_for_web(&build) ? host_files_compile_for_web : host_files_compile)(
            &design->hosts, &build.toolchain.cc, cache, &build.host_objects, problem)) {
        build.kind.has_window &= design->console->draw != NULL;
        build.kind.has_tools &= !is_for_web(&build);
        write_main(&build, kind.form);
        game->executable = make_executable(&build, problem);
    }
    if (game->executable) {
        *game =
            (built_game_t){game->executable,         design->console,  alloc_string(design->title),
                           alloc_string(design->id), design->identity, .design = *design};
        build.design = (design_t){0};
    }
    free_build(&build);
    return game->executable;
}

void built_game_free(built_game_t *game)
{
    free(game->executable);
    free(game->title);
    free(game->id);
    design_free(&game->design);
    *game = (built_game_t){0};
}

bool pipeline_check(const build_options_t *options, cache_t *cache, const console_t **console,
                    problem_t *problem)
{
    design_t design;
    bool fits = read_and_report(&design, options, (build_kind_t){0}, cache, problem);
    *console = design.console;
    design_free(&design);
    return fits;
}

static void sum_up(const strings_t *mistakes, problem_t *problem)
{
    buffer_t all = {0};
    for (size_t i = 0; i < mistakes->count; i++) {
        buffer_format(&all, "%s%s", i ? "; " : "", mistakes->items[i]);
    }
    problem_set(problem, STATUS_BAD_INPUT, "%s", buffer_text(&all));
    buffer_free(&all);
}

bool pipeline_compile_seat(const build_options_t *options, compile_limits_t limits, cache_t *cache,
                           problem_t *problem)
{
    build_t build = {options, .progress = progress_begin()};
    bool ok = design_read(&build.design, options, false, cache, problem) &&
              protect_sources(&build, problem) && find_tools(&build, cache, problem);
    if (build.design.findings.mistakes.count) {
        sum_up(&build.design.findings.mistakes, problem);
    }
    if (ok) {
        strings_t objects = {0};
        build.settings.limits = limits;
        make_plans(&build);
        ok = compile_guests(&build.settings, build.plans.items, build.plans.count, NULL, &objects,
                            problem);
        strings_free(&objects);
    }
    free_build(&build);
    return ok;
}

#include "native/compile.h"

#include "base/os_program.h"
#include "base/os_threads.h"
#include "generate/glue.h"
#include "generate/lower.h"
#include "native/frames.h"
#include "system/folders.h"
#include "system/process.h"

enum { TRANSLATION_SIZE_LIMIT = 1 << 30 };

typedef enum { JOB_UNIT, JOB_GLUE, JOB_EXTRA } job_kind_t;

typedef struct {
    job_kind_t kind;
    const plan_t *plan;
    size_t unit_number;
    char *name; /* of its files in the scratch folder */
    digest_t key;
    unit_t unit;
    bool is_translating;
    bool has_small_frames;
    char *object;
} job_t;

typedef struct {
    const compile_settings_t *settings;
    const generated_source_t *extra;
    problem_t *problem;
    int64_t deadline_ns;
    ARRAY_OF(job_t) jobs;
    size_t finished_count;
} batch_t;

static void add_words(strings_t *argv, const char *const *words)
{
    for (; *words; words++) {
        strings_add(argv, *words);
    }
}

static const unit_plan_t *contents_of(const job_t *job)
{
    return &job->plan->units.items[job->unit_number];
}

/* A browser lays out frames by itself. */
static bool reports_frames(const compile_settings_t *settings, const job_t *job)
{
    return job->kind == JOB_UNIT && !job->has_small_frames &&
           settings->toolchain->target->system != SYSTEM_WEB &&
           frames_matter(job->plan, contents_of(job));
}

/* The runtime's CMakeLists.txt names the same features. machine/web/instructions.h takes the rest.
 */
static void add_web_flags(const job_t *job, strings_t *argv)
{
    add_words(argv, (const char *[]){"-fno-PIE", "-msimd128", "-mbulk-memory", "-msign-ext",
                                     "-mnontrapping-fptoint", NULL});
    if (job->kind != JOB_EXTRA) {
        const program_t *program = job->plan->program;
        limits_t limits =
            program->memories.count ? program->memories.items[0].limits : (limits_t){0};
        strings_add_format(argv, "-DFIRST_MEMORY_PAGES=%u", limits.initial);
        strings_add_format(argv, "-DFIRST_MEMORY_GROWS=%d", limits.most > limits.initial);
    }
}

static void add_flags(const compile_settings_t *settings, const job_t *job, strings_t *argv)
{
    job_kind_t kind = job->kind;
    /* Never -fno-trapping-math: with it, gcc 12 turns (float)(int)-0.5 into -0.
     * Guest code is confined by guard pages and counted depth, so the usual hardening only costs.
     */
    add_words(argv, (const char *[]){"-std=gnu11", "-w", "-pipe", "-fPIE", "-ffp-contract=off",
                                     "-fno-math-errno", "-fno-stack-protector", "-U_FORTIFY_SOURCE",
                                     NULL});
    if (settings->toolchain->target->is_x86 && kind != JOB_EXTRA) {
        add_words(argv, (const char *[]){"-msse4.2", "-mpopcnt", "-fcf-protection=none", NULL});
    }
    if (settings->toolchain->target->system == SYSTEM_WINDOWS) {
        /* Otherwise each use of another file's data goes through a pointer. */
        strings_add(argv, "-mcmodel=small");
    }
    if (settings->toolchain->target->system == SYSTEM_WEB) {
        add_web_flags(job, argv);
    }
    if (kind != JOB_EXTRA && plan_source_terms(job->plan)) {
        add_words(argv, (const char *[]){"-g", "-fno-inline", "-fno-omit-frame-pointer",
                                         "-fno-optimize-sibling-calls", NULL});
    }
    if (reports_frames(settings, job)) {
        strings_add(argv, FRAMES_REPORT_FLAG);
    } else if (job->has_small_frames) {
        strings_add(argv, "-fno-inline");
    }
    bool is_cold = kind == JOB_UNIT && !contents_of(job)->is_optimised;
    unsigned level = job->has_small_frames ? 1 : is_cold ? 0 : settings->optimisation;
    if (settings->toolchain->target->system == SYSTEM_WEB && !level) {
        level = 1; /* or a large function has more locals than a browser allows */
    }
    strings_add_format(argv, "-O%u", kind == JOB_UNIT ? level : kind == JOB_GLUE && level);
    /* A counted loop may have more streams than either compiler would usually keep apart. */
    if (kind == JOB_UNIT && level >= 2) {
        add_words(argv,
                  settings->toolchain->cc.is_clang
                      ? (const char *[]){"-mllvm", "-runtime-memory-check-threshold=32", NULL}
                      : (const char *[]){"-fvect-cost-model=dynamic",
                                         "--param=vect-max-version-for-alias-checks=32", NULL});
    }
    if (settings->toolchain->cc.is_clang) {
        strings_add_format(argv, "-fbracket-depth=%d", 2 * FUNCTION_INDENT_LIMIT);
    }
    if (kind == JOB_UNIT) {
        strings_add_all(argv, &settings->profile_flags);
    }
}

static bool is_cacheable(const compile_settings_t *settings, const job_t *job)
{
    return job->kind != JOB_UNIT || !settings->profile_flags.count;
}

static char *scratch_path(const batch_t *batch, const job_t *job, const char *extension)
{
    return alloc_format("%s/%s.%s", cache_scratch(batch->settings->cache), job->name, extension);
}

static bool write_to(const char *folder, const batch_t *batch, const job_t *job,
                     const char *extension, const buffer_t *contents)
{
    char *path = alloc_format("%s/%s.%s", folder, job->name, extension);
    const build_options_t *sources = batch->settings->sources;
    bool written = (!sources || build_options_allow_output(sources, path, batch->problem)) &&
                   os_write_file(path, buffer_bytes(contents), 0, batch->problem);
    free(path);
    return written;
}

static bool write_source(const batch_t *batch, const job_t *job, const char *extension,
                         const buffer_t *contents)
{
    const char *copies = batch->settings->emit_folder;
    return write_to(cache_scratch(batch->settings->cache), batch, job, extension, contents) &&
           (!copies || write_to(copies, batch, job, extension, contents));
}

/* Frees the arguments. */
static os_process_t *start_tool(const batch_t *batch, strings_t *argv)
{
    os_command_t command = {.argv = argv->items,
                            .folder = cache_scratch(batch->settings->cache),
                            .memory_limit = batch->settings->limits.memory,
                            .deadline_ns = batch->deadline_ns};
    os_process_t *process = os_process_start(&command, batch->problem);
    strings_free(argv);
    return process;
}

static void lower(job_t *job, buffer_t *module)
{
    job->unit = (unit_t){.contents = contents_of(job), .has_small_frames = job->has_small_frames};
    lower_unit(&job->unit, job->plan, module);
}

static os_process_t *start_wasm2c(const batch_t *batch, job_t *job, const buffer_t *module)
{
    if (!write_to(cache_scratch(batch->settings->cache), batch, job, "wasm", module)) {
        return NULL;
    }
    strings_t argv = {0};
    strings_add(&argv, batch->settings->toolchain->wasm2c);
    strings_add_format(&argv, "%s.wasm", job->name);
    add_words(&argv, (const char *[]){"--module-name=m", "-o", NULL});
    strings_add_format(&argv, "%s.raw.c", job->name);
    job->is_translating = true;
    return start_tool(batch, &argv);
}

static os_process_t *start_cc(const batch_t *batch, job_t *job)
{
    const toolchain_t *toolchain = batch->settings->toolchain;
    strings_t argv = {0};
    strings_add(&argv, toolchain->cc.path);
    strings_add_all(&argv, &toolchain->cc.flags);
    add_flags(batch->settings, job, &argv);
    /* A debugger should look for the cart's sources where it is run. */
    strings_add_format(&argv, "-fdebug-prefix-map=%s=.", cache_scratch(batch->settings->cache));
    strings_add(&argv, "-c");
    strings_add_format(&argv, "%s.c", job->name);
    strings_add(&argv, "-o");
    strings_add_format(&argv, "%s.o", job->name);
    job->is_translating = false;
    return start_tool(batch, &argv);
}

static bool find_cached(batch_t *batch, job_t *job, const buffer_t *c, const buffer_t *data)
{
    const compile_settings_t *settings = batch->settings;
    job->key = settings->toolchain->compile_identity;
    digest_add_text(&job->key, CARTC_VERSION);
    digest_add(&job->key, buffer_bytes(c));
    digest_add(&job->key, buffer_bytes(data));
    for (size_t i = 0; i < job->unit.intrinsics.names.count; i++) {
        digest_add(&job->key, job->unit.intrinsics.names.items[i]);
    }
    strings_t flags = {0};
    add_flags(settings, job, &flags);
    for (size_t i = 0; i < flags.count; i++) {
        digest_add_text(&job->key, flags.items[i]);
    }
    strings_free(&flags);
    if (is_cacheable(settings, job) && !settings->emit_folder) {
        job->object = cache_find(settings->cache, job->key, "o");
    }
    batch->finished_count += job->object != NULL;
    return job->object;
}

static bool start_source(batch_t *batch, job_t *job, const generated_source_t *source,
                         os_process_t **process)
{
    return find_cached(batch, job, &source->c, &source->data) ||
           (write_source(batch, job, "c", &source->c) &&
            write_source(batch, job, "bin", &source->data) && (*process = start_cc(batch, job)));
}

/* Leaves no process if the cache had the object. */
static bool start_job(batch_t *batch, job_t *job, os_process_t **process)
{
    if (job->kind == JOB_EXTRA) {
        return start_source(batch, job, batch->extra, process);
    }
    generated_source_t source = {.name = job->name};
    bool started;
    if (job->kind == JOB_GLUE) {
        glue_write(job->plan, &source);
        started = start_source(batch, job, &source, process);
    } else {
        lower(job, &source.data);
        started = find_cached(batch, job, &job->unit.file.text, &source.data) ||
                  (*process = start_wasm2c(batch, job, &source.data));
    }
    buffer_free(&source.c);
    buffer_free(&source.data);
    return started;
}

static bool explain_failure(const batch_t *batch, const job_t *job, const os_result_t *result)
{
    const compile_settings_t *settings = batch->settings;
    const char *tool =
        job->is_translating ? settings->toolchain->wasm2c : settings->toolchain->cc.path;
    const char *said = buffer_text(&result->errors);
    if (result->timed_out) {
        return FAIL(batch->problem, STATUS_BAD_INPUT, "it takes over %.6g s to compile",
                    (double)settings->limits.time_ns / (double)NS_PER_SECOND);
    }
    if (os_stop_requested()) {
        return FAIL(batch->problem, STATUS_SYSTEM, "the build was interrupted");
    }
    bool ran_out = result->exit_status < 0 || strstr(said, "memory") || strstr(said, "signal");
    if (settings->limits.memory && ran_out) {
        return FAIL(batch->problem, STATUS_BAD_INPUT, "it needs over %llu MiB of memory to compile",
                    (unsigned long long)(settings->limits.memory >> 20));
    }
    return tool_accept_result(tool, result, batch->problem);
}

static bool translate(const batch_t *batch, job_t *job)
{
    char *path = scratch_path(batch, job, "raw.c");
    buffer_t raw = {0};
    buffer_t c = {0};
    bool translated = os_read_file(path, TRANSLATION_SIZE_LIMIT, &raw, batch->problem) &&
                      unit_translate(&job->unit, buffer_text(&raw), &c, batch->problem) &&
                      write_source(batch, job, "c", &c);
    os_remove_tree(path);
    unit_free(&job->unit);
    buffer_free(&raw);
    buffer_free(&c);
    free(path);
    return translated;
}

/* A compiler that is too old to report its frames leaves only the machine's own check. */
static bool has_large_frames(const batch_t *batch, const job_t *job)
{
    char *path = scratch_path(batch, job, "su");
    buffer_t report = {0};
    problem_t ignored;
    bool is_large = reports_frames(batch->settings, job) &&
                    os_read_file(path, TRANSLATION_SIZE_LIMIT, &report, &ignored) &&
                    !frames_fit(job->plan, buffer_bytes(&report));
    buffer_free(&report);
    free(path);
    return is_large;
}

/* The object will be kept under the first attempt's key. */
static os_process_t *start_with_small_frames(const batch_t *batch, job_t *job)
{
    buffer_t module = {0};
    job->has_small_frames = true;
    lower(job, &module);
    os_process_t *process = start_wasm2c(batch, job, &module);
    buffer_free(&module);
    return process;
}

/* Takes a process that has ended, and leaves the job's next one if it has one. */
static bool advance(batch_t *batch, job_t *job, os_process_t **process)
{
    os_result_t result = os_process_finish(*process);
    *process = NULL;
    bool succeeded = !result.exit_status || explain_failure(batch, job, &result);
    os_result_free(&result);
    if (!succeeded) {
        return false;
    }
    if (job->is_translating) {
        return translate(batch, job) && (*process = start_cc(batch, job));
    }
    if (has_large_frames(batch, job)) {
        return (*process = start_with_small_frames(batch, job));
    }
    job->object = scratch_path(batch, job, "o");
    if (is_cacheable(batch->settings, job)) {
        char *stored = cache_store(batch->settings->cache, job->key, "o", job->object);
        free(job->object);
        job->object = stored;
    }
    batch->finished_count++;
    return true;
}

static bool run_jobs(batch_t *batch)
{
    size_t width = os_processor_count();
    os_process_t **processes = alloc_zeroed(width, sizeof(os_process_t *));
    job_t **owners = alloc_zeroed(width, sizeof(job_t *));
    size_t next = 0;
    bool ok = true;
    while (ok && batch->finished_count < batch->jobs.count) {
        for (size_t i = 0; i < width; i++) {
            while (ok && !processes[i] && next < batch->jobs.count) {
                owners[i] = &batch->jobs.items[next++];
                ok = start_job(batch, owners[i], &processes[i]);
            }
        }
        if (ok && batch->finished_count < batch->jobs.count) {
            progress_show(batch->settings->progress, "compiling, %zu of %zu parts done",
                          batch->finished_count, batch->jobs.count);
            int ended = os_process_wait_any(processes, width, 200 * NS_PER_MS);
            ok = ended < 0 || advance(batch, owners[ended], &processes[ended]);
        }
    }
    for (size_t i = 0; i < width; i++) {
        if (processes[i]) {
            os_process_stop(processes[i]);
            os_result_t abandoned = os_process_finish(processes[i]);
            os_result_free(&abandoned);
        }
    }
    free(processes);
    free(owners);
    return ok;
}

bool compile_guests(const compile_settings_t *settings, const plan_t *plans, size_t count,
                    const generated_source_t *extra, strings_t *objects, problem_t *problem)
{
    int64_t time_ns = settings->limits.time_ns;
    batch_t batch = {settings, extra, problem, .deadline_ns = time_ns ? os_now_ns() + time_ns : 0};
    bool ok = !settings->emit_folder || os_make_folders(settings->emit_folder, problem);
    for (const plan_t *plan = plans; ok && plan < plans + count; plan++) {
        for (size_t i = 0; i < plan->units.count; i++) {
            ARRAY_PUSH(&batch.jobs,
                       (job_t){JOB_UNIT, plan, i, .name = alloc_format("%s_%zu", plan->prefix, i)});
        }
        ARRAY_PUSH(&batch.jobs,
                   (job_t){JOB_GLUE, plan, .name = alloc_format("%s_glue", plan->prefix)});
    }
    if (extra) {
        ARRAY_PUSH(&batch.jobs, (job_t){JOB_EXTRA, .name = alloc_string(extra->name)});
    }
    ok = ok && run_jobs(&batch);
    for (job_t *job = batch.jobs.items; job < batch.jobs.items + batch.jobs.count; job++) {
        if (ok) {
            strings_add(objects, job->object);
        }
        unit_free(&job->unit);
        free(job->object);
        free(job->name);
    }
    free(batch.jobs.items);
    return ok;
}

#include "api/toolchain_imports.h"
#include "base/text.h"
#include "game/check/checker.h"
#include "wasm/cursor.h"

/* The functions of WASI preview 1 that are left to cartc_class_wasi_rest. */
static const char rest_of_wasi[] =
    "fd_advise fd_allocate fd_close fd_datasync fd_fdstat_set_flags fd_fdstat_set_rights "
    "fd_filestat_get fd_filestat_set_size fd_filestat_set_times fd_pread fd_prestat_dir_name "
    "fd_pwrite fd_read fd_readdir fd_renumber fd_seek fd_sync fd_tell path_create_directory "
    "path_filestat_get path_filestat_set_times path_link path_open path_readlink "
    "path_remove_directory path_rename path_symlink path_unlink_file poll_oneoff proc_raise "
    "sock_accept sock_recv sock_send sock_shutdown";

typedef struct {
    const api_class_t *owner;
    size_t slot;
    const char *prefix; /* what comes before a member's name in its import, if anything */
} offer_t;

static const offer_t toolchain_offers[] = {
    {&cartc_class_wasi, GUEST_HOST_TOOLCHAIN, NULL},
    {&cartc_class_assemblyscript, GUEST_HOST_TOOLCHAIN, NULL},
    {&cartc_class_assemblyscript_console, GUEST_HOST_TOOLCHAIN, "console."},
    {&cartc_class_assemblyscript_date, GUEST_HOST_TOOLCHAIN, "Date."},
    {&cartc_class_assemblyscript_performance, GUEST_HOST_TOOLCHAIN, "performance."},
    {&cartc_class_emscripten_standalone, GUEST_HOST_TOOLCHAIN, NULL},
    {&cartc_class_cut_results, GUEST_HOST_TOOLCHAIN, NULL},
};

typedef struct {
    checker_t *checker;
    program_module_t *linked;
    ARRAY_OF(offer_t) offers; /* the console's first, so that its names win */
    ARRAY_OF(const api_member_t *) console_imports;
    bool imports_toolchain_support;
    bool needs_javascript;
    buffer_t mistake; /* the rest of a sentence that starts with the import's name */
} binder_t;

static bool is_rest_of_wasi(const import_t *import)
{
    bytes_t names = bytes_of_text(rest_of_wasi);
    for (bytes_t name; text_take_word(&names, &name);) {
        if (bytes_equal(name, import->name)) {
            return bytes_equal_text(import->module, cartc_class_wasi.module);
        }
    }
    return false;
}

static const api_member_t *find_in_rest_of_wasi(bytes_t name, signature_t found)
{
    const api_class_t *owner = &cartc_class_wasi_rest;
    const api_member_t *member = checker_find_member(owner, API_MEMBER_FUNCTION, name);
    if (member) {
        api_signature_t declared = api_signature(member);
        if (signature_equal(found, (signature_t){declared.parameters, declared.results})) {
            return member;
        }
    }
    return api_find(owner, API_MEMBER_FUNCTION, "unsupported");
}

static bool take_prefix(bytes_t *name, const char *prefix)
{
    size_t size = prefix ? strlen(prefix) : 0;
    if (size && (name->size < size || memcmp(name->data, prefix, size) != 0)) {
        return false;
    }
    *name = bytes_after(*name, size);
    return true;
}

/* By default, Emscripten has JavaScript unwind the stack for it. */
static bool unwinds_through_javascript(const import_t *import)
{
    static const char others[] =
        "_emscripten_throw_longjmp emscripten_longjmp saveSetjmp testSetjmp getTempRet0 "
        "setTempRet0 __resumeException llvm_eh_typeid_for __cxa_throw __cxa_rethrow "
        "__cxa_begin_catch __cxa_end_catch __cxa_uncaught_exceptions";
    char *name = alloc_format("%.*s", BYTES_ARGS(import->name));
    bytes_t rest = bytes_of_text(name);
    bool is_one =
        take_prefix(&rest, "invoke_")
            ? rest.size && strspn((const char *)rest.data, "vijfd") == rest.size
            : take_prefix(&rest, "__cxa_find_matching_catch_") || text_lists_word(others, name);
    free(name);
    return is_one && bytes_equal_text(import->module, "env");
}

static const char add_the_file[] =
    "if another module exports it, add that module's file to the command";

/* Where each file is a seat, none can import from another. */
static bool links_modules(const binder_t *binder)
{
    return !binder->checker->rules->console->seats;
}

static void suggest(binder_t *binder, const import_t *import)
{
    nearest_t nearest = {.typed = import->name};
    const char *module = "";
    bool is_known_module = false;
    for (size_t i = 0; i < binder->offers.count; i++) {
        const api_class_t *owner = binder->offers.items[i].owner;
        bool is_same_module = bytes_equal_text(import->module, owner->module);
        bool is_wanted = is_same_module || binder->offers.items[i].slot != GUEST_HOST_TOOLCHAIN;
        is_wanted &= !binder->offers.items[i].prefix;
        is_known_module |= is_same_module;
        for (const api_member_t *member = owner->members;
             is_wanted && member->kind != API_MEMBER_END; member++) {
            if (member->kind == API_MEMBER_FUNCTION) {
                nearest_offer(&nearest, bytes_of_text(member->name));
                module =
                    nearest.best.data == (const uint8_t *)member->name ? owner->module : module;
            }
        }
    }
    if (nearest_is_close(&nearest)) {
        buffer_format(&binder->mistake, "; did you mean %s.%.*s?", module,
                      BYTES_ARGS(nearest.best));
    } else if (!is_known_module && links_modules(binder)) {
        buffer_format(&binder->mistake, "; %s, or --host if a host class does", add_the_file);
    }
}

static host_call_t accept_member(binder_t *binder, const import_t *import, offer_t offer,
                                 const api_member_t *member)
{
    const check_rules_t *rules = binder->checker->rules;
    signature_t found = module_function_signature(binder->linked->module, import->index);
    bool is_console = offer.slot == GUEST_HOST_CONSOLE;
    bool is_left_out = rules->is_packaged && api_is_development_only(offer.owner);
    if (!api_is_offered(offer.owner, rules->console->name)) {
        buffer_format(&binder->mistake, "is not offered on %s: the scope of the class %s is \"%s\"",
                      rules->console->name, offer.owner->name,
                      api_find(offer.owner, API_MEMBER_SCOPE, NULL)->name);
    } else if (is_left_out && member->type.type != API_VOID) {
        buffer_format(&binder->mistake,
                      "returns a value, and the class %s is for development only, so it cannot "
                      "be in a package",
                      offer.owner->name);
    } else if (!is_console || !rules->console->links_by_name || strchr(found.parameters, 'v') ||
               strchr(found.results, 'v')) {
        checker_compare(found, member, &binder->mistake);
    }
    if (is_console) {
        ARRAY_PUSH(&binder->console_imports, member);
    }
    binder->imports_toolchain_support |= offer.slot == GUEST_HOST_TOOLCHAIN;
    return (host_call_t){member, offer.slot, is_left_out};
}

static host_call_t find_host_call(binder_t *binder, const import_t *import)
{
    for (size_t i = 0; i < binder->offers.count; i++) {
        offer_t offer = binder->offers.items[i];
        bytes_t name = import->name;
        if (!bytes_equal_text(import->module, offer.owner->module) ||
            !take_prefix(&name, offer.prefix)) {
            continue;
        }
        const api_member_t *member = checker_find_member(offer.owner, API_MEMBER_FUNCTION, name);
        if (member) {
            return accept_member(binder, import, offer, member);
        }
        if (checker_find_member(offer.owner, API_MEMBER_NO_SETTER, name)) {
            buffer_format(&binder->mistake, "is the setter of a read-only property of the class %s",
                          offer.owner->name);
            return (host_call_t){0};
        }
    }
    if (is_rest_of_wasi(import)) {
        binder->imports_toolchain_support = true;
        signature_t found = module_function_signature(binder->linked->module, import->index);
        return (host_call_t){find_in_rest_of_wasi(import->name, found), GUEST_HOST_TOOLCHAIN,
                             false};
    }
    if (unwinds_through_javascript(import)) {
        /* There are many such imports, and one remedy. */
        buffer_add_text(
            &binder->mistake,
            binder->needs_javascript
                ? ""
                : "belongs to Emscripten's setjmp or exceptions, which need JavaScript; "
                  "to use WebAssembly's own, compile and link with "
                  "-sSUPPORT_LONGJMP=wasm for setjmp, or -fwasm-exceptions for C++");
        binder->needs_javascript = true;
        return (host_call_t){0};
    }
    buffer_format(&binder->mistake, "is unknown to the %s console",
                  binder->checker->rules->console->name);
    if (checker_has_room(binder->checker)) {
        suggest(binder, import);
    }
    return (host_call_t){0};
}

static bool imports_memory(const module_t *module)
{
    return module->import_counts[ITEM_MEMORY];
}

/* Modules that each import their first memory from the host share one. */
static void bind_memory(binder_t *binder, const import_t *import)
{
    program_t *program = binder->checker->program;
    const console_t *console = binder->checker->rules->console;
    limits_t wanted = binder->linked->module->items[ITEM_MEMORY].items[0].limits;
    if (console->memory_pages) {
        if (wanted.initial > console->memory_pages) {
            size_t size = console->memory_pages * GUEST_PAGE_SIZE;
            buffer_format(&binder->mistake,
                          "asks for %u pages, but the %s console has %u; link with "
                          "--initial-memory=%zu --max-memory=%zu",
                          wanted.initial, console->name, console->memory_pages, size, size);
        }
        return;
    }
    for (uint32_t i = 0; i < program->memories.count; i++) {
        limits_t *shared = &program->memories.items[i].limits;
        if (imports_memory(program->modules.items[program->memories.items[i].module].module)) {
            shared->initial = wanted.initial > shared->initial ? wanted.initial : shared->initial;
            shared->most = wanted.most < shared->most ? wanted.most : shared->most;
            shared->has_most |= wanted.has_most;
            if (shared->initial > shared->most) {
                buffer_add_text(&binder->mistake, "has limits that another module's rule out");
            }
            binder->linked->numbers[ITEM_MEMORY][0] = i;
            return;
        }
    }
    program_import_new_storage(program, import);
}

static uint32_t find_exporter(const program_t *program, const import_t *import)
{
    for (uint32_t i = 0; i + 1 < program->modules.count; i++) {
        if (bytes_equal(path_stem(program->modules.items[i].path), import->module)) {
            return i;
        }
    }
    return NO_INDEX;
}

/* An import that fits nothing still gets a number, so that the check can go on. */
static void bind_placeholder(program_t *program, program_module_t *linked, const import_t *import)
{
    if (import->kind == ITEM_FUNCTION) {
        program_import_host_call(program, import, (host_call_t){0});
    } else if (import->kind == ITEM_GLOBAL) {
        linked->numbers[ITEM_GLOBAL][import->index] = (uint32_t)program->globals.count;
        ARRAY_PUSH(&program->globals, (program_global_t){.slot = NO_INDEX});
    } else if (import->kind == ITEM_TAG) {
        program_import_new_tag(program, import);
    } else {
        program_import_new_storage(program, import);
    }
}

/* The search is slow, so it is left out for a mistake that will not be shown. */
static void suggest_export(binder_t *binder, const import_t *import, const module_t *exporter)
{
    if (!module_export(exporter, import->name) && checker_has_room(binder->checker)) {
        char *nearest = checker_nearest_export(exporter, import->name);
        if (nearest) {
            buffer_format(&binder->mistake, "; did you mean %s?", nearest);
        }
        free(nearest);
    }
}

static void bind_import(binder_t *binder, const import_t *import)
{
    program_t *program = binder->checker->program;
    uint32_t exporter = find_exporter(program, import);
    if (exporter != NO_INDEX) {
        if (!program_import_export(program, import, exporter, &binder->mistake)) {
            suggest_export(binder, import, program->modules.items[exporter].module);
            bind_placeholder(program, binder->linked, import);
        }
    } else if (import->kind == ITEM_FUNCTION) {
        program_import_host_call(program, import, find_host_call(binder, import));
    } else if (import->kind == ITEM_GLOBAL || !bytes_equal_text(import->module, "env")) {
        buffer_format(&binder->mistake, "is a %s that no console offers",
                      item_kind_name(import->kind));
        if (links_modules(binder)) {
            buffer_format(&binder->mistake, "; %s", add_the_file);
        }
        bind_placeholder(program, binder->linked, import);
    } else if (import->kind == ITEM_MEMORY && !import->index) {
        bind_memory(binder, import);
    } else if (import->kind == ITEM_TAG) {
        program_import_new_tag(program, import);
    } else {
        const items_t *items = &binder->linked->module->items[import->kind];
        if (!type_has_default(items->items[import->index].type)) {
            buffer_add_text(&binder->mistake, "cannot hold null, so the host cannot make it");
        }
        program_import_new_storage(program, import);
    }
}

static void report_import(binder_t *binder, const import_t *import)
{
    enum { LONGEST_SHOWN = 200 };
    buffer_t name = {0};
    const bytes_t parts[] = {import->module, bytes_of_text("."), import->name};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t size = parts[i].size < LONGEST_SHOWN ? parts[i].size : LONGEST_SHOWN;
        text_add_escaped(&name, (bytes_t){parts[i].data, size});
    }
    checker_report(binder->checker, binder->linked->path, "import %s %s", buffer_text(&name),
                   buffer_text(&binder->mistake));
    buffer_free(&name);
    buffer_truncate(&binder->mistake, 0);
}

static size_t size_without_custom_sections(bytes_t file)
{
    enum { HEADER_SIZE = 8 };
    size_t size = file.size;
    cursor_t in = cursor_over(file);
    for (cursor_bytes(&in, HEADER_SIZE); cursor_left(&in);) {
        size_t left = cursor_left(&in);
        bool is_custom = cursor_byte(&in) == 0;
        cursor_bytes(&in, cursor_u32(&in));
        size -= is_custom ? left - cursor_left(&in) : 0;
    }
    return size;
}

static void review(const binder_t *binder)
{
    const check_rules_t *rules = binder->checker->rules;
    const module_t *module = binder->linked->module;
    module_facts_t facts = {
        .stripped_size = size_without_custom_sections(module->file),
        .defines_memory = module->items[ITEM_MEMORY].count && !imports_memory(module),
        .imports_toolchain_support = binder->imports_toolchain_support,
        .has_custom_font = rules->has_custom_font,
        .imports = binder->console_imports.items,
        .import_count = binder->console_imports.count,
    };
    buffer_t warnings = {0};
    rules->console->review(&facts, &warnings);
    bytes_t text = buffer_bytes(&warnings);
    for (bytes_t line; text_take_line(&text, &line);) {
        checker_warn(binder->checker, binder->linked->path, line);
    }
    buffer_free(&warnings);
}

void checker_bind_imports(checker_t *checker)
{
    const check_rules_t *rules = checker->rules;
    program_t *program = checker->program;
    binder_t binder = {checker, .linked = &program->modules.items[program->modules.count - 1]};
    ARRAY_PUSH(&binder.offers, (offer_t){rules->console->api, GUEST_HOST_CONSOLE, NULL});
    for (size_t i = 0; i < rules->hosts->classes.count; i++) {
        offer_t offer = {rules->hosts->classes.items[i], GUEST_HOST_FIRST_CLASS + i, NULL};
        ARRAY_PUSH(&binder.offers, offer);
    }
    for (size_t i = 0; i < COUNT_OF(toolchain_offers); i++) {
        ARRAY_PUSH(&binder.offers, toolchain_offers[i]);
    }

    size_t earlier_mistakes = checker->findings->mistake_count;
    const module_t *module = binder.linked->module;
    for (size_t i = 0; i < module->imports.count; i++) {
        bind_import(&binder, &module->imports.items[i]);
        if (binder.mistake.size) {
            report_import(&binder, &module->imports.items[i]);
        }
    }
    if (rules->console->review && checker->findings->mistake_count == earlier_mistakes) {
        review(&binder);
    }
    free(binder.offers.items);
    free(binder.console_imports.items);
    buffer_free(&binder.mistake);
}

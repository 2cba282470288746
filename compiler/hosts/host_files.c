#include "hosts/host_files.h"

#include "api/toolchain_imports.h"
#include "base/os_files.h"
#include "hosts/console_registry.h"
#include "hosts/libraries.h"
#include "hosts/rules.h"
#include "hosts/spelling.h"
#include "hosts/tables.h"
#include "system/process.h"

typedef struct {
    host_source_t source;
    host_tables_t tables;
} host_file_t;

struct host_storage {
    ARRAY_OF(host_file_t) files;
};

static bool check_among_built_ins(const api_class_t *owner, problem_t *problem)
{
    for (const console_t *const *console = all_consoles; *console; console++) {
        bool meets = api_is_offered(owner, (*console)->name);
        if (!host_rules_check_pair(owner, (*console)->api, meets, problem)) {
            return false;
        }
    }
    return host_rules_check_pair(owner, &cartc_class_wasi, true, problem) &&
           host_rules_check_pair(owner, &cartc_class_assemblyscript, true, problem);
}

static bool add_class(host_files_t *hosts, const api_class_t *owner, problem_t *problem)
{
    bool ok = host_rules_check_class(owner, problem) && check_among_built_ins(owner, problem);
    for (size_t i = 0; ok && i < hosts->classes.count; i++) {
        ok = host_rules_check_pair(owner, hosts->classes.items[i], true, problem);
    }
    ARRAY_PUSH(&hosts->classes, owner);
    return ok;
}

/* The compiler's messages name the file already; these are given it. */
static bool in_file(bool ok, const char *path, problem_t *problem)
{
    if (!ok) {
        problem_add_context(problem, "%s", path);
    }
    return ok;
}

/* A file that declares no class is compiled and linked all the same, for the others to call. */
static bool read_file(host_files_t *hosts, host_file_t *file, const char *path,
                      const c_compiler_t *native, cache_t *cache, problem_t *problem)
{
    strings_t names = {0};
    bool ok = host_source_read(&file->source, path, native, problem) &&
              in_file(host_spelling_check(buffer_bytes(&file->source.code), &names, problem), path,
                      problem) &&
              (!names.count ||
               host_tables_learn(&file->tables, &file->source, &names, native, cache, problem));
    strings_free(&names);
    strings_add_all(&hosts->sources, &file->source.files);
    for (size_t i = 0; ok && i < file->tables.classes.count; i++) {
        ok = in_file(add_class(hosts, &file->tables.classes.items[i], problem), path, problem);
    }
    /* Only a whole compilation compares the C signatures with the declared ones. */
    char *object = ok ? host_source_compile(&file->source, native, cache, problem) : NULL;
    ok = object != NULL;
    free(object);
    return ok;
}

static bool is_repeat(const strings_t *paths, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (os_is_same_file(paths->items[i], paths->items[index])) {
            return true;
        }
    }
    return false;
}

static int compare_classes(const void *left, const void *right)
{
    return strcmp((*(const api_class_t *const *)left)->name,
                  (*(const api_class_t *const *)right)->name);
}

static int compare_files(const void *left, const void *right)
{
    return memcmp(&((const host_file_t *)left)->source.digest,
                  &((const host_file_t *)right)->source.digest, sizeof(digest_t));
}

/* So that the order of the options changes neither the game nor its identity. */
static void put_in_order(host_files_t *hosts)
{
    struct host_storage *storage = hosts->storage;
    qsort(hosts->classes.items, hosts->classes.count, sizeof(const api_class_t *), compare_classes);
    qsort(storage->files.items, storage->files.count, sizeof(host_file_t), compare_files);
    for (size_t i = 0; i < storage->files.count; i++) {
        digest_add_digest(&hosts->digest, storage->files.items[i].source.digest);
    }
}

bool host_files_read(host_files_t *hosts, const strings_t *paths, cache_t *cache,
                     problem_t *problem)
{
    *hosts = (host_files_t){0};
    c_compiler_t native;
    if (!paths->count) {
        return true;
    }
    /* gcc's messages name the member whose body is wrong; clang's do not. */
    char *gcc = os_find_program("gcc");
    bool ok = c_compiler_open(&native, gcc ? gcc : c_compiler_find_native(problem), cache, problem);
    hosts->storage = alloc_zeroed(1, sizeof *hosts->storage);
    for (size_t i = 0; ok && i < paths->count; i++) {
        if (!is_repeat(paths, i)) {
            host_file_t file = {0};
            ok = read_file(hosts, &file, paths->items[i], &native, cache, problem);
            ARRAY_PUSH(&hosts->storage->files, file);
        }
    }
    c_compiler_close(&native);
    if (ok && !hosts->classes.count) {
        return FAIL(problem, STATUS_BAD_INPUT,
                    "%s declares no class; include <cartc/host.h> and write CARTC_CLASS(...)",
                    paths->items[0]);
    }
    if (ok) {
        put_in_order(hosts);
    }
    return ok;
}

bool host_files_list(const strings_t *paths, cache_t *cache, strings_t *sources, problem_t *problem)
{
    host_files_t hosts;
    bool ok = host_files_read(&hosts, paths, cache, problem);
    strings_add_all(sources, &hosts.sources);
    host_files_free(&hosts);
    return ok;
}

bool host_files_compile(const host_files_t *hosts, const c_compiler_t *cc, cache_t *cache,
                        strings_t *objects, problem_t *problem)
{
    strings_t libraries = {0};
    bool has_cpp = false;
    bool ok = true;
    for (size_t i = 0; ok && hosts->storage && i < hosts->storage->files.count; i++) {
        const host_source_t *source = &hosts->storage->files.items[i].source;
        char *object = host_source_compile(source, cc, cache, problem);
        ok = object && host_libraries_list(source, object, &libraries, problem);
        if (ok) {
            strings_add(objects, object);
        }
        has_cpp |= source->is_cpp;
        free(object);
    }
    /* In a group, their order does not matter. */
    if (libraries.count) {
        strings_add(objects, "-Wl,--start-group");
        strings_add_all(objects, &libraries);
        strings_add(objects, "-Wl,--end-group");
    }
    if (has_cpp) { /* static, so that a game stays one file */
        strings_add(objects, "-l:libstdc++.a");
        strings_add(objects, "-static-libgcc");
    }
    strings_free(&libraries);
    return ok;
}

static void blame_for_web(const host_file_t *files, size_t count, problem_t *problem)
{
    buffer_t names = {0};
    for (const host_file_t *file = files; file < files + count; file++) {
        for (size_t i = 0; i < file->tables.classes.count; i++) {
            buffer_format(&names, "%s%s", names.size ? " or " : "",
                          file->tables.classes.items[i].name);
        }
    }
    if (names.size) {
        problem->status = STATUS_BAD_INPUT;
        problem_add_context(problem, "the host class %s cannot be compiled for the web",
                            buffer_text(&names));
    }
    buffer_free(&names);
}

void host_files_blame_for_web(const host_files_t *hosts, problem_t *problem)
{
    if (hosts->storage) {
        blame_for_web(hosts->storage->files.items, hosts->storage->files.count, problem);
    }
}

static bool compile_for_web(const host_source_t *source, const c_compiler_t *cc, cache_t *cache,
                            strings_t *objects, problem_t *problem)
{
    if (source->is_cpp) {
        return FAIL(problem, STATUS_BAD_INPUT, "%s is C++, and a page can hold only C",
                    source->path);
    }
    strings_t libraries = {0};
    char *object = host_source_compile(source, cc, cache, problem);
    bool ok =
        object && host_libraries_list(source, object, &libraries, problem) &&
        (!libraries.count || FAIL(problem, STATUS_BAD_INPUT, "%s needs a library", source->path));
    if (ok) {
        strings_add(objects, object);
    }
    strings_free(&libraries);
    free(object);
    return ok;
}

bool host_files_compile_for_web(const host_files_t *hosts, const c_compiler_t *cc, cache_t *cache,
                                strings_t *objects, problem_t *problem)
{
    for (size_t i = 0; hosts->storage && i < hosts->storage->files.count; i++) {
        const host_file_t *file = &hosts->storage->files.items[i];
        if (!compile_for_web(&file->source, cc, cache, objects, problem)) {
            blame_for_web(file, 1, problem);
            return false;
        }
    }
    return true;
}

void host_files_free(host_files_t *hosts)
{
    if (hosts->storage) {
        for (size_t i = 0; i < hosts->storage->files.count; i++) {
            host_source_free(&hosts->storage->files.items[i].source);
            host_tables_free(&hosts->storage->files.items[i].tables);
        }
        free(hosts->storage->files.items);
        free(hosts->storage);
    }
    free(hosts->classes.items);
    strings_free(&hosts->sources);
    *hosts = (host_files_t){0};
}

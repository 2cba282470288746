#include "hosts/tables.h"

#include "base/os_files.h"
#include "base/os_threads.h"
#include "base/text.h"
#include "system/installation.h"
#include "system/process.h"

enum { TABLES_LIMIT = 64 << 20, PROBE_SECONDS = 60 };

static bool write_probe(const char *path, const strings_t *class_names, problem_t *problem)
{
    buffer_t text = {0};
    buffer_add_text(&text, "#include \"api/probe.h\"\n");
    for (size_t i = 0; i < class_names->count; i++) {
        buffer_format(&text, "extern const api_class_t cartc_class_%s;\n", class_names->items[i]);
    }
    buffer_add_text(&text, "int main(int argc, char **argv)\n{\n"
                           "    const api_class_t *const classes[] = {");
    for (size_t i = 0; i < class_names->count; i++) {
        buffer_format(&text, "&cartc_class_%s, ", class_names->items[i]);
    }
    buffer_add_text(&text, "NULL};\n    return probe_write(classes, argv[1]);\n}\n");
    bool ok = os_write_file(path, buffer_bytes(&text), 0, problem);
    buffer_free(&text);
    return ok;
}

static bool run_probe(char *program, char *output, const host_source_t *source, problem_t *problem)
{
    os_command_t command = {.argv = (char *[]){program, output, NULL},
                            .deadline_ns = os_now_ns() + PROBE_SECONDS * NS_PER_SECOND};
    os_result_t result = {0};
    bool ok = os_run(&command, &result, problem) &&
              (!result.exit_status ||
               FAIL(problem, STATUS_SYSTEM, "%s: the program that lists its declarations failed",
                    source->path));
    os_result_free(&result);
    return ok;
}

/* The path of the probe's output, or NULL. */
static char *probe(const host_source_t *source, const strings_t *class_names,
                   const c_compiler_t *native, cache_t *cache, problem_t *problem)
{
    digest_t key = source->key;
    digest_add_digest(&key, native->identity);
    installation_add_own_stamp(&key);
    char *cached = cache_find(cache, key, "tables");
    if (cached) {
        return cached;
    }
    char *main_file = alloc_format("%s/probe.c", cache_scratch(cache));
    char *program = alloc_format("%s/probe", cache_scratch(cache));
    char *output = alloc_format("%s/probe.tables", cache_scratch(cache));
    /* The constructors of C++'s globals must neither run nor need what they call. */
    char *script = alloc_format("%s/probe.ld", cache_scratch(cache));
    static const char no_constructors[] =
        "SECTIONS { /DISCARD/ : { *(.init_array*) } } INSERT BEFORE .text;\n";
    const char *const arguments[] = {main_file,
                                     "-DCARTC_TABLES_ONLY",
                                     "-w",
                                     "-Wl,--gc-sections",
                                     "-o",
                                     program,
                                     "-lm",
                                     source->is_cpp ? "-no-pie" : NULL,
                                     "-Wl,--unresolved-symbols=ignore-all",
                                     "-T",
                                     script,
                                     NULL};
    if (write_probe(main_file, class_names, problem) &&
        os_write_file(script, bytes_of_text(no_constructors), 0, problem) &&
        host_source_run_cc(source, native, arguments, NULL, problem) &&
        run_probe(program, output, source, problem)) {
        cached = cache_store(cache, key, "tables", output);
    }
    free(script);
    free(output);
    free(program);
    free(main_file);
    return cached;
}

/* Past the end, every field is empty, which ends every list. */
static bytes_t take_field(bytes_t *rest)
{
    bytes_t field = {0};
    if (!text_split(*rest, '\0', &field, rest)) {
        rest->size = 0;
    }
    return field;
}

static const char *take_text(bytes_t *rest)
{
    bytes_t field = take_field(rest);
    return field.size ? (const char *)field.data + 1 : NULL;
}

static int64_t take_number(bytes_t *rest)
{
    int64_t number;
    return text_to_i64(take_field(rest), &number) ? number : 0;
}

static api_part_t take_part(bytes_t *rest)
{
    api_part_t part = {.name = take_text(rest)};
    part.doc = take_text(rest);
    part.type = (api_type_t)take_number(rest);
    part.detail = take_text(rest);
    part.value = take_number(rest);
    return part;
}

static api_member_t take_member(bytes_t *rest, host_tables_t *tables)
{
    api_member_t member = {.kind = (api_member_kind_t)take_number(rest)};
    member.name = take_text(rest);
    member.doc = take_text(rest);
    member.type = take_part(rest);
    member.symbol = take_text(rest);
    member.is_external = take_number(rest);
    member.is_flags = take_number(rest);
    member.value = take_number(rest);
    member.offset = (size_t)take_number(rest);
    member.size = (size_t)take_number(rest);
    ARRAY_OF(api_part_t) parts = {0};
    do {
        ARRAY_PUSH(&parts, take_part(rest));
    } while (parts.items[parts.count - 1].name);
    member.parts = parts.items;
    ARRAY_PUSH(&tables->blocks, parts.items);
    return member;
}

static api_class_t take_class(bytes_t *rest, host_tables_t *tables)
{
    api_class_t taken = {.name = take_text(rest)};
    taken.module = take_text(rest);
    taken.doc = take_text(rest);
    taken.state_size = (size_t)take_number(rest);
    ARRAY_OF(api_member_t) members = {0};
    do {
        ARRAY_PUSH(&members, take_member(rest, tables));
    } while (members.items[members.count - 1].kind != API_MEMBER_END);
    taken.members = members.items;
    ARRAY_PUSH(&tables->blocks, members.items);
    return taken;
}

bool host_tables_learn(host_tables_t *tables, const host_source_t *source,
                       const strings_t *class_names, const c_compiler_t *native, cache_t *cache,
                       problem_t *problem)
{
    char *path = probe(source, class_names, native, cache, problem);
    bool ok = path && os_read_file(path, TABLES_LIMIT, &tables->text, problem);
    for (bytes_t rest = buffer_bytes(&tables->text); ok && rest.size;) {
        ARRAY_PUSH(&tables->classes, take_class(&rest, tables));
    }
    free(path);
    return ok;
}

void host_tables_free(host_tables_t *tables)
{
    for (size_t i = 0; i < tables->blocks.count; i++) {
        free(tables->blocks.items[i]);
    }
    free(tables->blocks.items);
    free(tables->classes.items);
    buffer_free(&tables->text);
}

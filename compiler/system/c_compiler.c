#include "system/c_compiler.h"

#include "base/path.h"
#include "system/file_stamp.h"
#include "system/installation.h"

/* Guest code is a little faster from clang. Only one beside the system's compiler will do, since
 * another on the PATH may be from an SDK that compiles only to WebAssembly. */
static char *prefer_clang(char *cc)
{
    char *folder = path_folder(cc);
    char *clang = tool_find_in(folder, "clang");
    free(folder);
    if (!clang) {
        return cc;
    }
    free(cc);
    return clang;
}

char *c_compiler_find_native(problem_t *problem)
{
    static const char *const names[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = os_find_program(names[i]);
        if (path) {
            return prefer_clang(path);
        }
    }
    problem_set(problem, STATUS_SYSTEM,
                "there is no C compiler on PATH; install gcc or clang (on Debian or Ubuntu: apt "
                "install gcc libc6-dev)");
    return NULL;
}

bool c_compiler_defines(const c_compiler_t *cc, const char *macro)
{
    char *line = alloc_format("#define %s ", macro);
    bool is_defined = strstr(buffer_text(&cc->macros), line) != NULL;
    free(line);
    return is_defined;
}

void c_compiler_add_flag(c_compiler_t *cc, const char *format, ...)
{
    buffer_t flag = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&flag, format, arguments);
    va_end(arguments);
    strings_add(&cc->flags, buffer_text(&flag));
    digest_add_text(&cc->identity, buffer_text(&flag));
    buffer_free(&flag);
}

static bool add_headers(c_compiler_t *cc, problem_t *problem)
{
    char *include = installation_path("include", problem);
    if (!include) {
        return false;
    }
    c_compiler_add_flag(cc, "-I%s", include);
    c_compiler_add_flag(cc, "-I%s/api/include", include);
    installation_add_headers(&cc->identity, include);
    free(include);
    return true;
}

bool c_compiler_open(c_compiler_t *cc, char *path, cache_t *cache, problem_t *problem)
{
    *cc = (c_compiler_t){.path = path};
    char *argv[] = {path, "-dM", "-E", "-xc", "-", NULL};
    if (!path || !tool_ask(argv, cache, &cc->macros, problem)) {
        return false;
    }
    if (!c_compiler_defines(cc, "__GNUC__")) {
        return FAIL(problem, STATUS_SYSTEM, "%s is neither gcc nor clang", path);
    }
    cc->is_clang = c_compiler_defines(cc, "__clang__");
    file_stamp_add(&cc->identity, path);
    return add_headers(cc, problem);
}

void c_compiler_close(c_compiler_t *cc)
{
    free(cc->path);
    buffer_free(&cc->macros);
    strings_free(&cc->flags);
    *cc = (c_compiler_t){0};
}

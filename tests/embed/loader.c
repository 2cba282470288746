/* loader FIRST SECOND [crash]: loads and unloads two libraries of hazards.wat, in a program that
 * handles faults of its own. With `crash` it has no handler, and must die of its fault. */
#include <cartc/game.h>

#include "require.h"

enum { PAGE_SIZE = 4096 };

static volatile uint8_t *own_page;
static volatile int own_faults;

#ifdef _WIN32
#include <windows.h>

#define open_library(path) (void *)LoadLibraryA(path)
#define find_function(library, name) (void *)GetProcAddress(library, name)
#define close_library FreeLibrary
#define is_loaded(path) (GetModuleHandleA(path) != NULL)

static void protect(bool is_open)
{
    own_page = own_page ? own_page : VirtualAlloc(NULL, PAGE_SIZE, MEM_COMMIT, PAGE_NOACCESS);
    VirtualProtect((void *)own_page, PAGE_SIZE, is_open ? PAGE_READWRITE : PAGE_NOACCESS,
                   &(DWORD){0});
}

static LONG CALLBACK on_fault(EXCEPTION_POINTERS *exception)
{
    REQUIRE(exception->ExceptionRecord->ExceptionInformation[1] == (uintptr_t)own_page);
    own_faults++;
    protect(true);
    return EXCEPTION_CONTINUE_EXECUTION;
}

static void catch_faults(void)
{
    AddVectoredExceptionHandler(TRUE, on_fault);
}
#else
#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>

#define open_library(path) dlopen(path, RTLD_NOW | RTLD_GLOBAL)
#define find_function dlsym
#define close_library dlclose

static bool is_loaded(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    return library && !dlclose(library);
}

static void protect(bool is_open)
{
    own_page = own_page ? own_page : mmap(NULL, PAGE_SIZE, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect((void *)own_page, PAGE_SIZE, is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    REQUIRE(info->si_addr == own_page);
    own_faults++;
    protect(true);
}

static void catch_faults(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
}

static struct sigaction earlier;

static void pass_on(int number, siginfo_t *info, void *context)
{
    earlier.sa_sigaction(number, info, context);
}

static unsigned long count_reserved_pages(void)
{
    char text[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fgets(text, sizeof text, file) && !fclose(file));
    return strtoul(text, NULL, 10);
}
#endif

typedef struct {
    void *library;
    cartc_game_t *game;
} loaded_t;

#define CALL(loaded, name, ...) \
    ((__typeof__(name) *)find_function((loaded).library, #name))(__VA_ARGS__)

static loaded_t load(const char *path)
{
    loaded_t loaded = {open_library(path), NULL};
    REQUIRE(loaded.library);
    loaded.game = CALL(loaded, cartc_game_create, NULL, NULL, 0);
    REQUIRE(loaded.game);
    return loaded;
}

static void unload(loaded_t loaded)
{
    CALL(loaded, cartc_game_destroy, loaded.game);
    close_library(loaded.library);
}

static void fault_here(void)
{
    int before = own_faults;
    protect(false);
    *own_page = 1;
    REQUIRE(own_faults == before + 1);
}

static void fault_in_both(loaded_t loaded)
{
    for (int i = 0; i < 2; i++) {
        fault_here();
        cartc_input_t input = {.pads = {CARTC_PAD_A}};
        REQUIRE(CALL(loaded, cartc_game_step, loaded.game, &input) == CARTC_TRAPPED);
        REQUIRE(CALL(loaded, cartc_game_reset, loaded.game, 0) == CARTC_RUNNING);
    }
}

static void load_both(char **paths, bool unloads_in_reverse)
{
    loaded_t both[] = {load(paths[0]), load(paths[1])};
    fault_in_both(both[0]);
    fault_in_both(both[1]);
    cartc_state_t *state = CALL(both[0], cartc_game_save, both[0].game);
    REQUIRE(CALL(both[1], cartc_game_restore, both[1].game, state) == CARTC_REFUSED);
    CALL(both[0], cartc_game_free_state, state);
    unload(both[unloads_in_reverse]);
    fault_in_both(both[!unloads_in_reverse]);
    unload(both[!unloads_in_reverse]);
    fault_here();
}

int main(int argc, char **argv)
{
    if (argc == 4) {
        load(argv[1]);
        fault_here();
    }
    catch_faults();
    load_both(argv + 1, true);
    REQUIRE(!is_loaded(argv[1]) && !is_loaded(argv[2]));
#ifndef _WIN32
    struct sigaction action;
    REQUIRE(!sigaction(SIGSEGV, NULL, &action) && action.sa_sigaction == on_fault);
    unsigned long before = count_reserved_pages();
    load_both(argv + 1, true);
    REQUIRE(count_reserved_pages() < before + (64 << 20) / PAGE_SIZE);
#endif
    load_both(argv + 1, false);
    load_both(argv + 1, true);
#ifndef _WIN32
    loaded_t under = load(argv[2]);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO},
              &earlier);
    fault_in_both(under);
    unload(under);
    fault_here();
#endif
    return 0;
}

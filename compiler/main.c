#include "base/log.h"
#include "base/nearest.h"
#include "base/os_program.h"
#include "commands/command.h"
#include "native/toolchain.h"

static void print_help(FILE *out)
{
    fputs("cartc turns a WebAssembly game into a native executable.\n\n"
          "usage: cartc COMMAND [ARGUMENTS]\n\n",
          out);
    for (const command_t *const *command = all_commands; *command; command++) {
        fprintf(out, "  %-11s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`cartc COMMAND --help` lists its options; `cartc --version` names the tools in use.\n",
          out);
}

static status_t dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }
    const char *name = argv[1];
    if (!strcmp(name, "help") && argc > 2 && strcmp(argv[2], name) != 0) {
        return dispatch(3, (char *[]){argv[0], argv[2], (char[]){"--help"}, NULL});
    }
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (!strcmp(name, "--version")) {
        toolchain_print_version();
        return STATUS_OK;
    }
    nearest_t nearest = {.typed = bytes_of_text(name)};
    for (const command_t *const *command = all_commands; *command; command++) {
        if (!strcmp(name, (*command)->name)) {
            return (*command)->run(argc - 2, argv + 2);
        }
        nearest_offer(&nearest, bytes_of_text((*command)->name));
    }
    if (nearest_is_close(&nearest)) {
        log_notice("unknown command '%s'; did you mean %.*s?", name, BYTES_ARGS(nearest.best));
    } else {
        log_notice("unknown command '%s'; cartc --help lists the commands", name);
    }
    return STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
    os_begin_program(&argc, &argv);
    status_t status = dispatch(argc, argv);
    if ((fflush(stdout) || ferror(stdout)) && status == STATUS_OK) {
        log_notice("cannot write to standard output");
        status = STATUS_SYSTEM;
    }
    return (int)status;
}

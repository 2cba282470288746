#include "toolchain.h"

#include <stdio.h>

void toolchain_print_version(void)
{
    puts("cartc " CARTC_VERSION);
}

#pragma once

#include <signal.h>

/* Ignored by default, so it is harmless before a handler is installed. */
#define INTERRUPT_SIGNAL SIGURG

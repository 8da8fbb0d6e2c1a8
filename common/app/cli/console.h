/* Prints a tool's errors, notes and progress line on stderr. */
#pragma once

#include "lib/base/diagnostics.h"

/* Installs the diagnostic handler. If `is_quiet`, notes and progress are discarded. */
void console_start(const char *tool_name, bool is_quiet);

bool console_is_quiet(void);

/* Prints "TOOL: message" even if quiet, with '?' in place of control characters. */
void console_print_message(const char *message);

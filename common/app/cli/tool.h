/*
 * The entry point of every tool: it parses the options, answers --help, starts the thread team,
 * prints any error and selects the exit status. All strings stay valid until tool_main returns.
 */
#pragma once

#include "app/cli/descriptor.h"

typedef struct {
    const char *output;       /* nullptr for standard output */
    const char *const *paths; /* the operands, or "-" for a tool that defaults to standard input */
    size_t path_count;
    int64_t threads; /* 0 for one per core */
    const OptionTable *options;
} Invocation;

typedef bool ToolFunction(const Invocation *invocation, Error *error);

/*
 * Parses the options into `arguments`, the struct that the offsets in `tool` refer to. Then calls
 * `check`, which validates combinations of options and must not use the operands or write a file,
 * and then `run`. Returns the exit status: 0, 2 for an ERROR_USAGE, or 1 for any other error.
 */
int tool_main(const ToolDescriptor *tool, void *arguments, ToolFunction *check, ToolFunction *run,
              int argc, char **argv);

/* These fail if the extension of `output`, which may be nullptr, implies another format. */
[[nodiscard]] bool tool_check_table_name(const char *output, bool json, Error *error);
[[nodiscard]] bool tool_check_log_name(const char *output, Error *error);

/* If `*seed` is UNSET, generates a seed and prints it, so that the result can be reproduced. */
[[nodiscard]] bool tool_resolve_seed(int64_t *seed, Error *error);

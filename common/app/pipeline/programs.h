/*
 * The tools that a pipeline can run: the executables beside sfrun, and their option tables. The
 * ProgramSet owns its programs, and builds the option table of each on first use.
 */
#pragma once

#include "app/cli/config.h"
#include "lib/io/path.h"

typedef struct {
    const ToolDescriptor *tool;
    const char *path; /* owned by `options`; nullptr until the first program_set_get */
    OptionTable options;
} Program;

/* Set `descriptors`, which ends with nullptr, and zero the rest. */
typedef struct {
    const ToolDescriptor *const *descriptors;
    Program *programs; /* parallel to `descriptors` */
    size_t count;
} ProgramSet;

/* Stores the absolute path of the running executable in `path`. */
[[nodiscard]] bool get_executable_path(char path[static PATH_MAX], Error *error);

/* Fails, citing `location`, unless `name` is a tool that can be a stage. */
[[nodiscard]] bool program_set_get(ProgramSet *set, const char *name, const YamlNode *location,
                                   const Program **program, Error *error);
void program_set_free(ProgramSet *set);

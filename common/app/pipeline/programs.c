#include "app/pipeline/programs.h"

#include <unistd.h>

bool get_executable_path(char path[static PATH_MAX], Error *error)
{
    const ssize_t size = readlink("/proc/self/exe", path, PATH_MAX - 1);
    if (size <= 0)
        return fail(error, "cannot read /proc/self/exe to locate the tools: %s", strerror(errno));
    path[size] = '\0';
    return true;
}

[[nodiscard]] static bool load_program(Program *program, Error *error)
{
    char sfrun[PATH_MAX];
    TRY(get_executable_path(sfrun, error));
    TRY(descriptor_add_options(program->tool, nullptr, nullptr, &program->options, error));
    program->path = arena_printf(&program->options.arena, error, "%.*s%s",
                                 (int)(get_base_name(sfrun) - sfrun), sfrun, program->tool->name);
    return program->path != nullptr;
}

bool program_set_get(ProgramSet *set, const char *name, const YamlNode *location,
                     const Program **program, Error *error)
{
    while (set->descriptors[set->count])
        set->count++;
    TRY(set->programs || ALLOCATE_ZEROED(set->programs, set->count, error));
    for (size_t i = 0; i < set->count; i++) {
        const ToolDescriptor *tool = set->programs[i].tool = set->descriptors[i];
        if (tool->output_kind != DATA_NONE && strcmp(tool->name, name) == 0) {
            *program = &set->programs[i];
            return (*program)->path || load_program(&set->programs[i], error);
        }
    }
    CLEANUP(buffer_free) Buffer advice = {};
    return yaml_fail(error, location,
                     "'%s' is neither a tool that can be a stage nor an earlier output; %s", name,
                     suggest_name(&advice, view_from_string(name),
                                  is_tool_name(name) ? "" : TOOL_NAMES, "",
                                  "sfnet(7) lists the tools"));
}

void program_set_free(ProgramSet *set)
{
    for (size_t i = 0; set->programs && i < set->count; i++)
        option_table_free(&set->programs[i].options);
    free(set->programs);
}

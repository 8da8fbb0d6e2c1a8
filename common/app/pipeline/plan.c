#include "app/pipeline/plan.h"

#include "lib/base/rng.h"

void plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->study_count; i++) {
        yaml_tree_free(&plan->studies[i]->tree);
        buffer_free(&plan->studies[i]->case_seeds);
    }
    free(plan->studies);
    free(plan->shards);
    free(plan->targets);
    free(plan->inputs);
    program_set_free(&plan->programs);
    arena_free(&plan->arena);
}

Target *study_find_target(const Study *study, const char *name)
{
    const Plan *plan = study->plan;
    for (size_t i = 0; i < plan->target_count; i++) {
        const char *full_name = plan->targets[i]->name;
        if (view_starts_with(view_from_string(full_name), study->directory) &&
            strcmp(full_name + strlen(study->directory), name) == 0)
            return plan->targets[i];
    }
    return nullptr;
}

bool command_set(Plan *plan, Command *command, const Option *option, const char *value,
                 Error *error)
{
    size_t index = 0;
    while (index < command->setting_count &&
           (command->settings[index].option != option || option->type == OPTION_LIST))
        index++;
    if (index == SETTINGS_MAX)
        return fail_usage(error, "%s has more than the limit of %d options",
                          command->program->tool->name, SETTINGS_MAX);
    if (!command->settings)
        TRY(PLAN_ALLOCATE(plan, command->settings, SETTINGS_MAX, error));
    command->settings[index] = (Setting){option, value};
    command->setting_count = MAX(command->setting_count, index + 1);
    return true;
}

bool command_set_if_supported(Plan *plan, Command *command, const char *name, const char *value,
                              Error *error)
{
    const Option *option = option_table_find(&command->program->options, name);
    return value && (!option || command_set(plan, command, option, value, error));
}

bool command_set_default(Plan *plan, Command *command, const char *name, const char *value,
                         Error *error)
{
    return command_get_value(command, name) ||
           command_set_if_supported(plan, command, name, value, error);
}

const char *command_get_value(const Command *command, const char *name)
{
    for (size_t i = 0; name && i < command->setting_count; i++)
        if (strcmp(command->settings[i].option->name, name) == 0)
            return command->settings[i].value;
    return nullptr;
}

bool command_has_tool(const Command *command, const char *tool)
{
    return strcmp(command->program->tool->name, tool) == 0;
}

DataKind command_get_output_kind(const Command *command)
{
    const ToolDescriptor *tool = command->program->tool;
    return command_get_value(command, tool->table_option)   ? DATA_TABLE
           : command_get_value(command, tool->model_option) ? DATA_MODEL
                                                            : tool->output_kind;
}

bool command_copy(Plan *plan, Command *copy, const Command *command, Error *error)
{
    *copy = *command;
    if (command->setting_count == 0)
        return true;
    TRY(PLAN_ALLOCATE(plan, copy->settings, SETTINGS_MAX, error));
    memcpy(copy->settings, command->settings, command->setting_count * sizeof(Setting));
    return true;
}

const char **command_build_argv(const Command *command, const char *const *extra, Arena *arena,
                                Error *error)
{
    size_t extra_count = 0;
    while (extra[extra_count])
        extra_count++;
    const char **argv =
        arena_allocate(arena, 1 + command->setting_count + extra_count + command->operand_count,
                       sizeof *argv, error);
    if (!argv)
        return nullptr;
    const char **next = argv;
    *next++ = command->program->path;
    FOR_EACH (const Setting, setting, command->settings, command->setting_count) {
        if (!setting->value)
            continue;
        const bool is_flag = setting->option->type == OPTION_FLAG;
        if (!(*next++ = arena_printf(arena, error, is_flag ? "--%s" : "--%s=%s",
                                     setting->option->name, setting->value)))
            return nullptr;
    }
    for (size_t i = 0; i < extra_count + command->operand_count; i++)
        *next++ = i < extra_count ? extra[i] : command->operands[i - extra_count];
    return argv;
}

uint64_t hash_text(uint64_t hash, StringView text)
{
    for (size_t i = 0; i < text.size; i++)
        hash = rng_next(&(Rng){hash, (uint8_t)text.data[i]});
    return rng_next(&(Rng){hash, text.size + 256});
}

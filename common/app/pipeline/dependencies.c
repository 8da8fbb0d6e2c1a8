#include "app/pipeline/dependencies.h"

#include "lib/base/version.h"

#include <sys/stat.h>

/* Unlike the modification time, the status change time cannot be set by `touch` or `cp -p`. */
static int64_t get_change_time(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? file.st_ctim.tv_sec * INT64_C(1000000000) + file.st_ctim.tv_nsec
                                  : -1;
}

/* Reads the file only on the first call for `path`, which must live as long as `plan`. */
[[nodiscard]] static bool get_input_checksum(Plan *plan, const char *path, uint64_t *checksum,
                                             Error *error)
{
    size_t index = 0;
    while (index < plan->input_count && strcmp(plan->inputs[index].path, path) != 0)
        index++;
    if (index == plan->input_count) {
        InputFile input = {.path = path, .change_time = get_change_time(path)};
        TRY(file_compute_checksum(path, &input.checksum, error));
        TRY(RESERVE(plan->inputs, plan->input_capacity, plan->input_count + 1, error));
        plan->inputs[plan->input_count++] = input;
    }
    *checksum = plan->inputs[index].checksum;
    return true;
}

static void hash_string(uint64_t *hash, const char *string)
{
    *hash = hash_text(*hash, view_from_string(string));
}

/* A target may not exist yet, so its dependency hash stands for its content. */
[[nodiscard]] static bool hash_file(Plan *plan, const char *path, uint64_t *hash, uint32_t *level,
                                    Error *error)
{
    for (size_t i = 0; i < plan->target_count; i++) {
        const Target *target = plan->targets[i];
        if (strcmp(target->chain.path, path) == 0) {
            *hash =
                hash_text(*hash + target->chain.dependency_hash, view_from_string(target->name));
            *level = MAX(*level, target->level + 1);
            return true;
        }
    }
    uint64_t checksum = 0;
    TRY(get_input_checksum(plan, path, &checksum, error));
    *hash = hash_text(*hash + checksum, view_from_string(path));
    return true;
}

bool dependencies_hash_chain(Plan *plan, const Chain *chain, uint64_t *hash, uint32_t *level,
                             Error *error)
{
    FOR_EACH (const Command, command, chain->stages, chain->stage_count) {
        hash_string(hash, SFNET_VERSION " " GENERATOR_VERSION);
        hash_string(hash, command->program->tool->name);
        FOR_EACH (const Setting, setting, command->settings, command->setting_count) {
            if (!setting->value)
                continue;
            hash_string(hash, setting->option->name);
            if (setting->option->is_path)
                TRY(hash_file(plan, setting->value, hash, level, error));
            else
                hash_string(hash, setting->value);
        }
        for (size_t i = 0; i < command->operand_count; i++)
            TRY(hash_file(plan, command->operands[i], hash, level, error));
    }
    return true;
}

bool dependencies_check_unchanged(const Plan *plan, Error *error)
{
    FOR_EACH (const InputFile, input, plan->inputs, plan->input_count)
        if (get_change_time(input->path) != input->change_time &&
            !file_has_checksum(input->path, input->checksum))
            return fail(error, "%s: input file changed during the run; run sfrun again",
                        input->path);
    return true;
}

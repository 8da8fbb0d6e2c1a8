#include "app/pipeline/planner.h"

bool check_plain_name(const YamlNode *node, Error *error)
{
    const StringView name = view_from_string(node->text);
    const bool is_plain = name.size <= 200 && view_is_printable(name) &&
                          !strchr(".-", *node->text) && !strpbrk(node->text, "/{}") &&
                          !view_equals_string(name, RECORD_NAME) && !is_tool_name(node->text);
    return is_plain ||
           yaml_fail(error, node,
                     "'%.*s' cannot name a result; use a plain file name without a directory or "
                     "braces, that starts with neither . nor - and is not " RECORD_NAME,
                     VIEW_ARGS(name));
}

/* If the output `reads_source`, a stage that reads networks runs in the shards. */
[[nodiscard]] static bool add_stage(Planner *planner, OutputSpec *spec, const YamlNode *item,
                                    bool reads_source, bool is_last, Error *error)
{
    static const char *const KIND_NAMES[] = {[DATA_NETWORKS] = "networks",
                                             [DATA_TABLE] = "a table",
                                             [DATA_IMAGE] = "an image",
                                             [DATA_MODEL] = "a model"};
    Target *target = spec->target;
    const bool has_options = item->kind == YAML_MAP && item->count == 2;
    if (!has_options && item->kind != YAML_SCALAR)
        return yaml_fail(error, item, "a stage is a tool's name, or 'tool: {option: value}'");
    const YamlNode *name = has_options ? item->items[0] : item;
    Command command;
    TRY(stage_build(planner->study, name->text, name, has_options ? item->items[1] : nullptr,
                    &command, error));
    const DataKind input_kind = command.program->tool->input_kind;
    if (input_kind == DATA_NONE)
        return yaml_fail(
            error, name,
            "sfgen is the source, not a stage; give its options in the section 'sfgen'");
    if (input_kind != target->kind)
        return yaml_fail(error, name, "%s takes %s, but gets %s here", name->text,
                         KIND_NAMES[input_kind], KIND_NAMES[target->kind]);
    Chain *chain = reads_source && target->kind == DATA_NETWORKS ? &spec->head : &target->chain;
    if (chain->stage_count == STAGES_MAX)
        return yaml_fail(error, name,
                         "an output may have at most %d stages; split it into two outputs",
                         STAGES_MAX);
    const char *seed = study_get_value(planner->study, "seed")->text;
    if (chain == &target->chain)
        TRY(command_set_default(planner->plan, &command, "seed", seed, error));
    chain->stages[chain->stage_count++] = command;
    target->kind = command_get_output_kind(&command);
    return stage_check(&command, is_last ? spec->name->text : nullptr, name, error);
}

/* Sets `count` to the number of leading `items` that name earlier outputs, and lists their paths.
 */
[[nodiscard]] static bool parse_inputs(const Study *study, Target *target,
                                       const YamlNode *const *items, size_t item_count,
                                       const char **paths, size_t *count, Error *error)
{
    for (*count = 0; *count < item_count; ++*count) {
        const YamlNode *item = items[*count];
        const Target *input = study_find_target(study, item->text);
        if (!input)
            break;
        if (*count > 0 && input->kind != target->kind)
            return yaml_fail(error, item,
                             "'%s' is a different kind of output from the previous one; list "
                             "outputs of one kind",
                             item->text);
        target->kind = input->kind;
        paths[*count] = input->chain.path;
    }
    return true;
}

static bool is_case_name(const Study *study, const char *name)
{
    return !is_tool_name(name) && yaml_get(study_get_value(study, "cases"), name);
}

/* `steps` lists earlier outputs or cases, if any, and then the stages. */
[[nodiscard]] static bool parse_steps(Planner *planner, OutputSpec *spec, const YamlNode *steps,
                                      Error *error)
{
    const YamlNode *const *items = steps->kind == YAML_LIST ? steps->items : &steps;
    const size_t count = steps->kind == YAML_LIST ? steps->count : 1;
    const char **inputs = nullptr;
    size_t input_count = 0;
    TRY(PLAN_ALLOCATE(planner->plan, inputs, count, error));
    TRY(parse_inputs(planner->study, spec->target, items, count, inputs, &input_count, error));
    spec->cases = items;
    while (input_count == 0 && spec->case_count < count &&
           is_case_name(planner->study, items[spec->case_count]->text))
        spec->case_count++;
    if (input_count + spec->case_count == count)
        return yaml_fail(error, steps,
                         "an output needs a stage, such as sfdegree, or sfcat to record the log");
    for (size_t i = input_count + spec->case_count; i < count; i++)
        TRY(add_stage(planner, spec, items[i], input_count == 0, i + 1 == count, error));
    spec->target->chain.stages[0].operands = inputs;
    spec->target->chain.stages[0].operand_count = input_count;
    return true;
}

[[nodiscard]] static bool add_output(Planner *planner, const YamlNode *name, const YamlNode *steps,
                                     Error *error)
{
    Plan *plan = planner->plan;
    Target *target = nullptr;
    TRY(check_plain_name(name, error));
    TRY(PLAN_ALLOCATE(plan, target, 1, error));
    TRY(target->name = plan_printf(plan, error, "%s%s", planner->study->directory, name->text));
    TRY(target->chain.path =
            plan_printf(plan, error, "%s/%s", plan->output_directory, target->name));
    target->kind = DATA_NETWORKS;
    OutputSpec *spec = &planner->outputs[planner->output_count++];
    *spec = (OutputSpec){.target = target, .name = name};
    TRY(parse_steps(planner, spec, steps, error));
    TRY(RESERVE(plan->targets, plan->target_capacity, plan->target_count + 1, error));
    plan->targets[plan->target_count++] = target;
    return true;
}

/* Returns true if a stage, such as sfdegree --pool, must read all runs of a case in one stream. */
static bool needs_all_runs(const OutputSpec *spec)
{
    FOR_EACH (const Command, stage, spec->head.stages, spec->head.stage_count)
        if (command_get_value(stage, stage->program->tool->all_runs_option) ||
            (command_has_tool(stage, "sftheory") && !is_theory_output(spec)))
            return true;
    return false;
}

bool study_add_targets(Study *study, int64_t max_block_count, Error *error)
{
    const YamlNode *outputs = study_get_value(study, "outputs");
    const size_t count = outputs ? outputs->count / 2 : 0;
    Planner planner = {.plan = study->plan, .study = study, .max_block_count = max_block_count};
    TRY(yaml_check_map(outputs, nullptr, error));
    TRY(planner_expand_cases(&planner, error));
    TRY(PLAN_ALLOCATE(study->plan, planner.outputs, count, error));
    for (size_t i = 0; i < count; i++) {
        TRY(add_output(&planner, outputs->items[2 * i], outputs->items[2 * i + 1], error));
        if (needs_all_runs(&planner.outputs[i]))
            planner.max_block_count = 1;
    }
    TRY(planner_add_shards(&planner, error));
    /* This check is last, because it starts one process per case. */
    FOR_EACH (const Case, current, planner.cases, planner.case_count)
        if (!current->config)
            TRY(stage_check(&current->source, nullptr, current->location, error));
    return true;
}

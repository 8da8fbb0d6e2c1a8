#include "app/pipeline/annotations.h"

[[nodiscard]] static bool check_text(const YamlNode *node, Error *error)
{
    return !node || node->kind == YAML_SCALAR ||
           yaml_fail(error, node, "expected text here; put it in quotes");
}

[[nodiscard]] static bool find_output(const Study *study, const YamlNode *name, Target **target,
                                      Error *error)
{
    *target = study_find_target(study, name->text);
    return *target ||
           yaml_fail(error, name, "there is no output '%s'; name one from 'outputs'", name->text);
}

bool annotations_read(const Study *study, Error *error)
{
    const Plan *plan = study->plan;
    const YamlNode *captions = study_get_value(study, "captions");
    const YamlNode *verdicts = study_get_value(study, "verdicts");
    Target *target = nullptr;
    TRY(check_text(study_get_value(study, "title"), error));
    TRY(check_text(study_get_value(study, "description"), error));
    TRY(yaml_check_map(captions, nullptr, error));
    for (size_t i = 0; captions && i < captions->count; i += 2) {
        TRY(find_output(study, captions->items[i], &target, error));
        TRY(check_text(captions->items[i + 1], error));
        target->caption = captions->items[i + 1]->text;
    }
    if (verdicts && verdicts->kind != YAML_LIST)
        return yaml_fail(error, verdicts, "expected a list of outputs here, as in [fits.tsv]");
    for (size_t i = 0; verdicts && i < verdicts->count; i++) {
        TRY(find_output(study, verdicts->items[i], &target, error));
        target->is_verdict = true;
    }
    for (size_t i = 0; i < plan->target_count; i++) {
        const Chain *chain = &plan->targets[i]->chain;
        const Command *last = &chain->stages[MAX(chain->stage_count, 1) - 1];
        plan->targets[i]->is_verdict |=
            command_get_value(last, "expect") || command_get_value(last, "observed");
    }
    return true;
}
